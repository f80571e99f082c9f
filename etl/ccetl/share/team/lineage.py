"""Which of the exports' columns a query really reads, by DuckDB's plan for it on empty tables."""

import json
from pathlib import Path
from typing import Any

import duckdb

from ccetl.model.query.database import Database, Tables
from ccetl.model.query.engine import connect
from ccetl.model.query.library import Views
from ccetl.model.query.scope import Scope
from ccetl.model.query.settings_views import SETTINGS_VIEWS
from ccetl.share.team.finding import Export
from ccetl.share.team.tables import ExportTables
from ccetl.share.team.union import MonthTest, Union, typed_nothing
from ccetl.store.folder import WarehouseFolder

# Every other optimizer would see that the tables are empty, or move a filter's columns out of sight.
# The rewriter cuts a whole row that a macro takes down to the columns that it reads.
_ONLY_PRUNING = """
    select string_agg(name, ',') from duckdb_optimizers() where name not in ('unused_columns', 'expression_rewriter')"""


class Lineage(Database):
    def __init__(
        self, warehouse: WarehouseFolder, exports: list[Export], scope: Scope, views: Views, scratch: Path
    ) -> None:
        self._exports, self._scratch = exports, scratch
        super().__init__(warehouse, scope, views=views)
        self._create_for(SETTINGS_VIEWS)
        ((optimizers,),) = self.connection.execute(_ONLY_PRUNING).fetchall()
        self.connection.execute(f"set disabled_optimizers = '{optimizers}'")

    def columns_read(self, query: str, parameters: object = None) -> set[tuple[str, str]]:
        """Nothing for a query that has no plan, which is left to fail where it is run."""
        read: set[tuple[str, str]] = set()

        def visit(node: dict[str, Any]) -> dict[str, Any]:
            if "Table" in node:
                columns = node.get("Projections") or []
                table = node["Table"].rpartition(".")[2].strip('"')
                read.update((table, name.strip('"')) for name in ([columns] if isinstance(columns, str) else columns))
            return node

        self.prepare(query)
        try:
            ((_, plan),) = self.connection.execute(f"explain (format json) {query}", parameters).fetchall()
        except duckdb.Error:
            return read
        json.loads(plan, object_hook=visit)
        return read

    def of(self, table: str, is_wanted: MonthTest | None = None) -> Union:
        self.connection.execute(f"create table if not exists unions.{table} as {typed_nothing(table)}")
        return Union(f"unions.{table}", f"unions.{table}", f"unions.{table}", {})

    def _create_all(self) -> None:
        """A look at the catalog reads no column."""

    def _connect(self) -> duckdb.DuckDBPyConnection:
        return connect(self._scratch / "lineage").execute("create schema exported; create schema unions")

    def _open_tables(self) -> Tables:
        return ExportTables(self._exports, self.of, self._scope, self.warehouse)
