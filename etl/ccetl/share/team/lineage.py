"""The types of the exported tables, and which of their columns each shipped view reads.

Working these out takes DuckDB seconds, so `make docs` does it once and writes `sql/share/lineage.json`.
"""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

import orjson

from ccetl.base.sql_files import SQL

LINEAGE = SQL / "share/lineage.json"
Column = tuple[str, str]  # An exported table, and one of its columns.


class ViewLineage(NamedTuple):
    """The exported columns that a view reads, as `table.column`."""

    rows: list[str]  # These decide which rows it has, so every query of the view reads them.
    columns: dict[str, list[str]]  # What each of its columns reads besides.
    figures: list[str]  # Its columns that an export without text would hold.

    def read_for(self, names: Iterable[str]) -> set[Column]:
        read = {*self.rows, *(source for name in names for source in self.columns.get(name, ()))}
        return {(table, column) for table, _, column in (source.partition(".") for source in read)}


def table_types() -> dict[str, dict[str, str]]:
    types: dict[str, dict[str, str]] = _saved()["types"]
    return types


def lineage_of(view: str) -> ViewLineage:
    """A view that has other SQL on exports has an empty one."""
    return ViewLineage(**_saved()["views"].get(view, {"rows": [], "columns": {}, "figures": []}))


@cache
def _saved() -> Any:
    return orjson.loads(LINEAGE.read_bytes())
