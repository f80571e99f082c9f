"""`ccetl report`."""

from itertools import islice
from typing import Annotated

from typer import Argument, Option

from ccetl.base.errors import UsageError
from ccetl.cli.options import (
    FormatOption,
    FromOption,
    LimitOption,
    WarehouseOption,
    listed,
    open_database,
    with_filters,
)
from ccetl.cli.output.overview import print_overview
from ccetl.cli.output.rows import Format, print_rows
from ccetl.cli.output.terminal import note, warn
from ccetl.model.query.filters import Filters
from ccetl.store.folder import WarehouseFolder

_TABLE_ROWS = 1000


@with_filters
def report(
    view: Annotated[str | None, Argument(help="A view from `ccetl views`. With none, an overview.")] = None,
    *,
    sort: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Sort by it. -COLUMN descends. Part several with commas.")
    ] = None,
    columns: Annotated[
        list[str] | None, Option(metavar="NAMES", help="Print only these columns, parted by commas.")
    ] = None,
    path: Annotated[
        str | None, Option(metavar="FILE", help="In a view of files, only this one: its full path, or the end of that.")
    ] = None,
    filters: Filters,
    limit: LimitOption = None,
    output: FormatOption = Format.TABLE,
    exports: FromOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Print a view, or an overview.

    Filters work on every view, even one that has no such column. A table stops at 1,000 rows unless --limit is given.

    Example: ccetl report daily_usage --sort -day --limit 7
    """
    from ccetl.model.query.engine import streamed
    from ccetl.model.query.library import all_views, public_view
    from ccetl.model.query.report_query import report_query
    from ccetl.model.query.spending import asks_only_spending
    from ccetl.model.query.unused_prices import unused_prices

    if view is None and (sort or columns or path):
        raise UsageError("--sort, --columns and --path need a view. `ccetl views` lists them.")
    shown = view and public_view(all_views(WarehouseFolder.at(warehouse).own_views), view)
    only_spending = bool(shown and not shown.is_own and asks_only_spending(shown.sql))
    with open_database(
        warehouse, filters, exports, with_own_views=view is not None, only_spending=only_spending
    ) as database:
        for warning in unused_prices(database):
            warn(warning)
        if view is None:
            print_overview(database, output, limit)
            return
        query = report_query(database, view, listed(sort), listed(columns), path)
        most = limit or (_TABLE_ROWS if output is Format.TABLE else None)
        result = database.execute(f"{query} limit {most + 1}" if most else query)
        rows = streamed(result)
        print_rows([column[0] for column in result.description], islice(rows, most), output)
        if limit is None and next(rows, None):
            note(f"These are the first {most:,} rows. Give --limit, a filter, or --format csv for all.")
