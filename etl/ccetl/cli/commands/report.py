"""`ccetl report`."""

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
from ccetl.cli.output.rows import Format
from ccetl.cli.output.terminal import warn
from ccetl.model.query.filters import Filters
from ccetl.store.folder import WarehouseFolder


@with_filters
def report(
    view: Annotated[str | None, Argument(help="A view from `ccetl views`. With none, an overview.")] = None,
    *,
    by: Annotated[
        list[str] | None,
        Option(metavar="NAMES", help="Totals by hour, day, week, month or any column of usage, parted by commas."),
    ] = None,
    sort: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Sort by it. -COLUMN descends. Part several with commas.")
    ] = None,
    columns: Annotated[
        list[str] | None, Option(metavar="NAMES", help="The columns to print, parted by commas, or all.")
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
    """Print totals cut by anything, a view, or an overview.

    Filters work on every view, even one that has no such column. A table stops at 1,000 rows unless --limit is given.

    Example: ccetl report --by month,repository --since 2026
    """
    from ccetl.cli.output.report import print_report
    from ccetl.model.query.library import all_views
    from ccetl.model.query.report_query import report_of
    from ccetl.model.query.unused_prices import unused_prices

    asked = None
    if view is not None or by:
        asked = report_of(all_views(WarehouseFolder.at(warehouse).own_views), view, by or ())
    elif sort or columns or path:
        raise UsageError("--sort, --columns and --path need a view or --by. `ccetl views` lists the views.")
    only_spending = bool(asked and asked.only_spending)
    with open_database(warehouse, filters, exports, with_own_views=bool(view), only_spending=only_spending) as database:
        for warning in unused_prices(database):
            warn(warning)
        if asked:
            print_report(database, asked, output, listed(sort), listed(columns), path, limit)
        else:
            print_overview(database, output, limit)
