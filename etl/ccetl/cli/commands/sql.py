"""`ccetl sql`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ccetl.base.errors import UsageError
from ccetl.cli.options import FormatOption, FromOption, WarehouseOption, open_database, with_filters
from ccetl.cli.output.rows import Format, print_rows
from ccetl.model.query.filters import Filters, require_utf8


@with_filters
def sql(
    query: Annotated[str | None, Argument(help="A query in DuckDB's SQL. With none, or -, stdin is read.")] = None,
    *,
    file: Annotated[Path | None, Option("--file", metavar="FILE", help="Read the query from this file.")] = None,
    filters: Filters,
    output: FormatOption = Format.TABLE,
    exports: FromOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Run one query. The filters reach every view that it reads.

    Example: ccetl sql "select model, sum(cost_usd) from usage group by model" --since today
    """
    from ccetl.model.query.engine import streamed

    if file and query is not None:
        raise UsageError("Give a query or --file, not both.")
    if query is None and not file and sys.stdin.isatty():
        raise UsageError("Give a query: as the argument, with --file, or on stdin.")
    text = _read(file) if query is None or query == "-" else query
    require_utf8(text)
    with open_database(warehouse, filters, exports, with_own_views=True) as database:
        units, result = database.units_in(text), database.execute(text)
        print_rows([column[0] for column in result.description or ()], streamed(result), output, units)


def _read(file: Path | None) -> str:
    data = file.expanduser().read_bytes() if file else sys.stdin.buffer.read()
    refusal = UsageError(f"{file or 'The query on stdin'} is not in UTF-8. Save it as UTF-8.")
    if b"\0" in data:  # UTF-16, at whose first zero DuckDB would stop reading.
        raise refusal
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise refusal from None
