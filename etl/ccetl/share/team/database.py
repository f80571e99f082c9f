"""The library's views over a team's exports. It needs no warehouse, and writes only to a temporary folder."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from ccetl.base.errors import CcetlError, NotExportedError, UsageError, Warn
from ccetl.model.query.catalog_views import document
from ccetl.model.query.database import Database, Tables
from ccetl.model.query.engine import connect
from ccetl.model.query.filters import Filters, require_utf8, scope_of
from ccetl.model.query.ids import no_such_id, whole_id
from ccetl.model.query.library import View, Views, shipped_views
from ccetl.model.query.quoting import identifier, literal
from ccetl.model.query.settings_views import SETTINGS_VIEWS, has_own_prices
from ccetl.model.query.view_graph import ViewGraph
from ccetl.share.export.address import address_of
from ccetl.share.export.publishing import place_at
from ccetl.share.team.fetching import ExportChangedError, Fetcher
from ccetl.share.team.finding import find_exports, named
from ccetl.share.team.gaps import Gaps
from ccetl.share.team.tables import ExportTables, with_replacements
from ccetl.share.team.union import Unions
from ccetl.store.folder import WarehouseFolder

_ATTEMPTS = 5


class TeamDatabase(Database):
    """`warehouse` gives only the reader's time zone, prices and aliases.

    With `is_lasting`, files are copied before they are read, so the connection keeps its state however long it is used.
    With `is_on_disk` as well, it is kept in `file`, for the shell.
    """

    def __init__(
        self,
        exports: str,
        warehouse: WarehouseFolder,
        filters: Filters,
        warn: Warn,
        views: Views | None = None,
        *,
        only_spending: bool = False,
        is_lasting: bool = False,
        is_on_disk: bool = False,
    ) -> None:
        require_utf8(exports)
        address, scope = address_of(exports), scope_of(filters, warehouse.config().timezone)
        if isinstance(address, Path) and not address.is_dir():
            raise CcetlError(f"{address} is not a folder. Name one that `ccetl export` wrote, or one above it.")
        if re.search(r"[/\\]", scope.project or "") or re.match(r"[/~.]|[A-Za-z]:|.*\\", scope.repository or ""):
            raise UsageError("Exports hold only the name of a project's folder. Filter by that, and not by its path.")
        only_spending &= scope.repository is None
        self.exports = str(address)
        self.scratch = TemporaryDirectory(prefix="ccetl-", ignore_cleanup_errors=True)
        self.file = Path(self.scratch.name) / "exports.duckdb" if is_on_disk else None
        self._place, self._warn, self._is_lasting = place_at(address), warn, is_lasting
        self.warehouse, self._asked, self._zone = warehouse, scope, filters.get("timezone")
        self.views = with_replacements(views or shipped_views(), warehouse, only_spending=only_spending)
        self.has_exporters_prices = not has_own_prices(warehouse)
        self._has_answered = False
        self._open()
        older = [export for export in self._found if "region" not in export.columns.get("usage", ["region"])]
        if older and not self.has_exporters_prices:
            warn(
                f"An older ccetl left the region of each call out of {named(older)}, so your prices are applied there "
                "without any surcharge for a region. Have its owner upgrade ccetl and export again."
            )

    def __exit__(self, *exception: object) -> None:
        self._parser.close()
        super().__exit__(*exception)
        self.scratch.cleanup()
        if not any(exception):
            self._fetcher.check_unchanged()  # Rows are streamed, so the last were read only now.

    def execute(self, query: str, parameters: object = None) -> duckdb.DuckDBPyConnection:
        for _ in range(_ATTEMPTS - 1):
            with suppress(*[] if self._has_answered else [ExportChangedError]):
                return self._answer(query, parameters)
            self._reopen()
        return self._answer(query, parameters)

    def prepare(self, *queries: str) -> None:
        for _ in range(_ATTEMPTS - 1):
            with suppress(*[] if self._has_answered else [ExportChangedError]):
                return super().prepare(*queries)
            self._reopen()
        return super().prepare(*queries)

    def _answer(self, query: str, parameters: object) -> duckdb.DuckDBPyConnection:
        try:
            self.prepare(query)
            self._gaps.check_query(query)
            result = super().execute(query, parameters)
            self._gaps.tell_of_query(query, [column[0] for column in result.description])
        finally:
            self._fetcher.check_unchanged()
        self._has_answered = True
        return result

    def _open(self) -> None:
        self.left_out = unfinished = list[str]()
        try:
            self._found = find_exports(self._place, unfinished.append)
        finally:
            for remark in unfinished:
                self._warn(remark)
        self._fetcher = Fetcher(self._place, Path(self.scratch.name), keeps_copies=self._is_lasting)
        super().__init__(self.warehouse, self._asked, self._zone, views=self.views)
        if (start := self._scope.session) is not None:
            ids = self._run(f"select distinct session_id from {self._unions.of('sessions').copies}").fetchall()
            if session_id := whole_id(start, [session_id for (session_id,) in ids]):
                self._scope = replace(self._scope, session=session_id)
            else:
                self._warn(no_such_id(start))
        # It parses on a cursor of its own, since a query on the connection would discard the rows of the one before.
        self._parser = self.connection.cursor()
        self._gaps = Gaps(self.views, ViewGraph(self.views, self._parser), self._export_tables.lacking, self._warn)

    def _reopen(self) -> None:
        self._parser.close()
        self.connection.close()
        if self.file:
            self.file.unlink()
        self._open()

    def _connect(self) -> duckdb.DuckDBPyConnection:
        connection = connect(Path(self.scratch.name) / "spill", self.file)
        return connection.execute("create schema exported; set enable_external_file_cache = false")

    def _open_tables(self) -> Tables:
        self._unions = Unions(self._found, self._fetcher, self._run)
        self._export_tables = ExportTables(self._found, self._unions.of, self._scope, self.warehouse)
        return self._export_tables

    def _create_for(self, names: Collection[str], query: str = "") -> None:
        super()._create_for(SETTINGS_VIEWS)  # The exports' tables read them.
        for name in sorted(names):
            try:
                super()._create_for([name], query)
            except NotExportedError as error:
                raise NotExportedError(f"{name} {error}.") from None
        for name in self._graph.in_order(names):
            if spoilt := self._gaps.check_view(self.views[name]):
                self._blank_out(self.views[name], spoilt)

    def _blank_out(self, view: View, columns: list[str]) -> None:
        nulls = ", ".join(f"case when false then {column} end as {column}" for column in map(identifier, columns))
        rows = f"select * replace ({nulls}) from ({self._scope.applied_to(view)}\n)"
        self.connection.execute(f"create or replace view {identifier(view.name)} as {rows}")

    def _create_all(self) -> None:
        """A view that the exports cannot serve is there too, and says why when it is read."""
        for view in self.views.values():
            try:
                self._create_for([view.name])
                document(self.connection, view)
            except NotExportedError as error:
                columns = ", ".join(f"null as {identifier(column)}" for column in view.columns or ["unknown"])
                refusal = f"select {columns} where error({literal(str(error))})"
                self.connection.execute(f"create or replace view {identifier(view.name)} as {refusal}")
            except (CcetlError, duckdb.Error):
                if not view.is_own:
                    raise
        self._gaps.tell_of_all()
