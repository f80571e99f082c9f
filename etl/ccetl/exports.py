"""`ccetl.Exports`, for notebooks and scripts. Like `Warehouse`, it imports DuckDB only when it is asked something."""

import logging
import os
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from ccetl.model.query.filters import Filters
from ccetl.model.query.library import all_views
from ccetl.share.export.address import address_of
from ccetl.store.folder import WarehouseFolder

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection, DuckDBPyRelation

    from ccetl.answers.insight.advice import Advice
    from ccetl.answers.insight.explanation import Explanation
    from ccetl.share.team.database import TeamDatabase


class Exports:
    """A team's exports, read as `--from` reads them: from a folder, "s3://BUCKET/FOLDER" or "gs://BUCKET/FOLDER".

    `warn` gets each warning. By default they go to the logger `ccetl`.
    """

    def __init__(self, where: str | os.PathLike[str], *, warn: Callable[[str], None] | None = None) -> None:
        self._address = str(address_of(where))
        self._warn = warn or logging.getLogger("ccetl").warning

    def __repr__(self) -> str:
        return f"Exports({self._address!r})"

    def report(self, view: str, **filters: Unpack[Filters]) -> "DuckDBPyRelation":
        """The rows of a view, copied into memory."""
        import duckdb

        from ccetl.model.query.engine import NO_NETWORK, duckdb_errors
        from ccetl.model.query.quoting import literal
        from ccetl.model.query.report_query import report_query

        with self._open(filters, with_own_views=True) as database, duckdb_errors():
            zone = database.timezone
            query = report_query(database, view)
            database.execute(f"{query} limit 0")
            rows = database.connection.sql(query).to_arrow_table()
        return duckdb.connect(config=NO_NETWORK).execute(f"set timezone = {literal(zone)}").from_arrow(rows)

    def connect(self, **filters: Unpack[Filters]) -> "DuckDBPyConnection":
        """A connection that has every view. It reads a temporary copy of the exports, so later ones do not reach it."""
        database = self._open(filters, with_own_views=True, is_lasting=True)
        database.prepare("show tables")
        weakref.finalize(database.connection, database.scratch.cleanup)
        return database.connection

    def explain(self, **filters: Unpack[Filters]) -> "Explanation":
        """As `Warehouse.explain`."""
        from ccetl.answers.insight import explanation

        return explanation.explain(self._open, filters)

    def advise(self, **filters: Unpack[Filters]) -> "Advice":
        """As `Warehouse.advise`."""
        from ccetl.answers.insight import advice

        return advice.advise(self._open, filters)

    def _open(self, filters: Filters, *, with_own_views: bool = False, is_lasting: bool = False) -> "TeamDatabase":
        from ccetl.share.team.database import TeamDatabase

        own = os.environ.get("CCETL_WAREHOUSE")
        warehouse = WarehouseFolder.at(Path(own) if own else None)
        views = all_views(warehouse.own_views) if with_own_views else None
        return TeamDatabase(self._address, warehouse, filters, self._warn, views, is_lasting=is_lasting)
