"""An in-memory DuckDB over one commit. It never opens the catalog, so it works while a shell holds that."""

import re
import secrets
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, Protocol

import duckdb

from ccetl.base.config import is_timezone
from ccetl.base.errors import CcetlError, UsageError
from ccetl.base.sql_files import sql_text
from ccetl.model.query.catalog_views import document
from ccetl.model.query.commit_tables import CommitTables
from ccetl.model.query.engine import connect, duckdb_errors
from ccetl.model.query.filters import Filters
from ccetl.model.query.hints import hint_for
from ccetl.model.query.library import Views, shipped_views
from ccetl.model.query.quoting import identifier, literal
from ccetl.model.query.scope import MACRO, Scope
from ccetl.model.query.view_graph import ViewGraph
from ccetl.store.folder import WarehouseFolder

# A query that looks at the catalog itself, or names a table in a string, needs every view to be there.
_INTROSPECTS = re.compile(
    r"information_schema\.|\bduckdb_(views|columns)|\bpragma_|\bquery(_table)?\s*\(|^\s*(show|pragma)\b", re.IGNORECASE
)


class Tables(Protocol):
    """What lies beneath the library."""

    names: list[str]

    def sql(self, name: str) -> str: ...


class Database:
    exports: str | None = None  # Where they are, if it reads a team's exports and not the warehouse.
    has_exporters_prices = False
    left_out: Sequence[str] = ()  # A sentence for each export that is in no total.

    def __init__(
        self,
        warehouse: WarehouseFolder,
        scope: Scope | None = None,
        timezone: str | None = None,
        tables: Tables | None = None,
        views: Views | None = None,
    ) -> None:
        """`views` are by default the shipped ones alone, so that a view of the user's cannot change a command."""
        self.warehouse = warehouse
        self.views = dict(views or shipped_views())
        self._scope = scope or Scope()
        self._created: set[str] = set()
        self._kept: set[str] = set()
        self._rewrite: Callable[[duckdb.DuckDBPyConnection, str, str], str] | None = None
        self.connection = self._connect()
        self._tables = tables or self._open_tables()
        self._graph = ViewGraph(self.views, self.connection)
        self.connection.execute(f"create schema stored; create schema resolved;\n{sql_text('macros')}")
        if timezone := timezone or warehouse.config().timezone:
            self._set_timezone(timezone)

    def __enter__(self) -> "Database":
        return self

    def __exit__(self, *exception: object) -> None:
        self.connection.interrupt()  # After a Ctrl-C, closing would wait for the query's other threads.
        self.connection.close()

    @property
    def scope(self) -> Scope:
        return self._scope

    @property
    def timezone(self) -> str:
        ((name,),) = self.connection.execute("select current_setting('timezone')").fetchall()
        return str(name)

    def execute(self, query: str, parameters: object = None) -> duckdb.DuckDBPyConnection:
        """Run a query, after creating the views that it reads."""
        with duckdb_errors():
            self.prepare(query)
            try:
                result: duckdb.DuckDBPyConnection | None = self._run(query, parameters)
            except (duckdb.CatalogException, duckdb.BinderException) as error:
                named = self._graph.tables_in(query) or ()
                raise CcetlError(hint_for(str(error), named, self.views) or str(error)) from error
        if result is None:
            raise UsageError("The query is empty.")
        return result

    def rows(self, query: str, parameters: object = None) -> list[dict[str, Any]]:
        result = self.execute(query, parameters)
        names = [column[0] for column in result.description]
        with duckdb_errors():
            return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def units_in(self, query: str) -> dict[str, str]:
        """Of the columns that a query takes from views as they are. A name that it gives is its own."""
        views = [self.views[name] for name in sorted(self._graph.tables_in(query) or ()) if name in self.views]
        own = self._graph.names_given_in(query)
        return {name: unit for view in views for name, unit in view.units.items() if name not in own}

    def prepare(self, *queries: str) -> None:
        """Create the views that the queries read, and no others."""
        with duckdb_errors():
            for query in queries:
                if _INTROSPECTS.search(query):
                    self._create_all()
                named = self._graph.tables_in(query)
                self._create_for(set(re.findall(r"[\w.]+", query.lower())) if named is None else named, query)
                self._keep_reused(named or ())

    def keep(self, view: str, *, without: Collection[str] = (), for_cursors: bool = False) -> None:
        """Work a view out once, for a command that reads it many times. The columns `without` become null.

        With `for_cursors`, the connection's cursors read those rows too.
        """
        if view in self._kept and not for_cursors:
            return
        self._kept.add(view)
        self.prepare(f"from {identifier(view)}")
        blanks = ", ".join(f"case when false then {name} end as {name}" for name in map(identifier, without))
        rows = f"select * {f'replace ({blanks})' if blanks else ''} from {identifier(view)}"
        with duckdb_errors():
            if for_cursors:
                table = identifier(f"_kept_{view}")
                self._run(f"create table {table} as {rows}; create or replace view {identifier(view)} as from {table}")
            else:
                self._run(f"create temp table {identifier(view)} as {rows}")  # It hides the view, from views too.

    def rewrite_tables(self, rewrite: Callable[[duckdb.DuckDBPyConnection, str, str], str]) -> None:
        """Put another query in place of each table's, so that no view ever sees the rows as they are stored.

        `rewrite` gets the connection, the table's name and its query.
        """
        self._rewrite = rewrite
        with duckdb_errors():
            while self._kept:
                self.connection.execute(f"drop table if exists temp.{identifier(self._kept.pop())}")
            for name in self._created.intersection(self._tables.names):
                self._create(name, name, self._table_sql(name))

    def _keep_reused(self, names: Collection[str]) -> None:
        """DuckDB plans and runs a view anew wherever a query names it, which for these costs more than a copy."""
        for name in self._graph.in_order(names) if isinstance(self._tables, CommitTables) else ():
            if self.views[name].is_reused and name not in self._kept and self._graph.times_read(name, names) > 1:
                self.keep(name)

    def _table_sql(self, name: str) -> str:
        sql = self._tables.sql(name)
        return self._rewrite(self.connection, name, sql) if self._rewrite else sql

    def _connect(self) -> duckdb.DuckDBPyConnection:
        return connect(self.warehouse.root / f"spill-{secrets.token_hex(4)}")

    def _open_tables(self) -> Tables:
        return CommitTables(self.warehouse)

    def _run(self, query: str, parameters: object = None) -> duckdb.DuckDBPyConnection:
        """In another thread: DuckDB looks for a Ctrl-C only between tasks, and one task can take hours."""
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(self.connection.execute, query, parameters)
            try:
                return running.result()
            finally:
                # An interrupt that falls between two statements is lost, so it is repeated.
                while wait([running], timeout=0.05).not_done:
                    self.connection.interrupt()

    def _create_all(self) -> None:
        """A view of the user's that is broken is left out, and fails the query that names it."""
        self._create_for(self._tables.names)
        for view in self.views.values():
            try:
                self._create_for([view.name])
                document(self.connection, view)
            except (CcetlError, duckdb.Error):
                if not view.is_own:
                    raise

    def _create_for(self, names: Collection[str], query: str = "") -> None:
        views = [self.views[name] for name in self._graph.in_order([*self._scope.views_read, *names], self._created)]
        if any(MACRO in sql.lower() for sql in (query, *(view.sql for view in views))):
            self.connection.execute(self._scope.macro())
        read = {*names, *(table for view in views for table in self._graph.references(view))}
        for name in self._tables.names:
            if name in read and name not in self._created:
                self._create(name, name, self._table_sql(name))
        for view in views:
            try:
                self._create(view.name, identifier(view.name), self._scope.applied_to(view), is_bound=view.is_own)
            except duckdb.Error as error:
                raise view.broken(error) from error

    def _create(self, name: str, target: str, sql: str, *, is_bound: bool = False) -> None:
        # Binding a view binds all the views below it again, so it is left to the query where it cannot fail.
        self.connection.execute(
            f"create or replace view {target} {'' if is_bound else 'with (defer_binding)'} as {sql}"
        )
        self._created.add(name)

    def _set_timezone(self, timezone: str) -> None:
        with suppress(duckdb.Error):
            self.connection.execute(f"set global timezone = {literal(timezone.strip())}")
            # DuckDB also takes names such as IST and GMT+3, which are ambiguous, and which Python cannot read back.
            if is_timezone(self.timezone):
                return
        raise UsageError(f"The time zone '{timezone}' is unknown. Use a name such as Europe/Berlin.")


Opener = Callable[[Filters], Database]  # What an answer is handed, where it looks at several periods.
