"""`ccetl.Exports`, for notebooks and scripts. Like `Warehouse`, it imports DuckDB only when it is asked something."""

import logging
import os
import weakref
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from ccetl.model.query.filters import Filters
from ccetl.model.query.library import Views, all_views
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

    def report(
        self, view: str | None = None, *, by: str | Iterable[str] = (), **filters: Unpack[Filters]
    ) -> "DuckDBPyRelation":
        """The rows of a view, or the totals `by` some names, copied into memory."""
        import duckdb

        from ccetl.model.query.engine import NO_NETWORK, duckdb_errors
        from ccetl.model.query.quoting import literal
        from ccetl.model.query.report_query import report_of

        views = all_views(_reader().own_views)
        report = report_of(views, view, by)
        database = self._open(filters, views if view else None, only_spending=report.only_spending)
        with database, duckdb_errors():
            zone, query = database.timezone, report.query(database)
            database.execute(f"{query} limit 0")
            rows = database.connection.sql(query).to_arrow_table()
        return duckdb.connect(config=NO_NETWORK).execute(f"set timezone = {literal(zone)}").from_arrow(rows)

    def connect(self, **filters: Unpack[Filters]) -> "DuckDBPyConnection":
        """A connection that has every view. It reads a temporary copy of the exports, so later ones do not reach it."""
        database = self._open(filters, all_views(_reader().own_views), is_lasting=True)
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

    def _open(self, filters: Filters, views: Views | None = None, **options: bool) -> "TeamDatabase":
        from ccetl.share.team.database import TeamDatabase

        return TeamDatabase(self._address, _reader(), filters, self._warn, views, **options)


def _reader() -> WarehouseFolder:
    """It need not exist. Its settings and views apply to the exports."""
    own = os.environ.get("CCETL_WAREHOUSE")
    return WarehouseFolder.at(Path(own) if own else None)
