"""Runs the dashboard's queries. They read public views, and the working tables that are made from those."""

from typing import Any, NamedTuple

from ccetl.base.errors import NotExportedError
from ccetl.base.sql_files import SQL, sql_text
from ccetl.model.query.database import Database
from ccetl.model.query.engine import duckdb_errors

_QUERIES = SQL / "commands/dashboard"
# These would sum over the nulls of an older export, where the view that they stand for is refused.
_ALSO_NEEDS = {"time": ["from time_by_activity"], "outcomes": ["from cost_by_outcome"]}


class Table(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]


class Queries:
    """It has a connection of its own, so the database is free for another thread once this is made."""

    def __init__(self, database: Database, *, with_text: bool) -> None:
        folders = ["working", "by_choice", "by_repository", "whole"]
        folders += ["team"] * bool(database.exports) + ["text"] * with_text
        paths = [path for folder in folders for path in sorted(_QUERIES.glob(f"{folder}/[!.]*.sql"))]
        self._folders = {path.stem: path.parent.name for path in paths}
        self._queries = {path.stem: path.read_text(encoding="utf-8") for path in paths}
        self.lacks: dict[str, str] = {}  # The queries that a team's exports cannot answer, and why.
        for name, query in self._queries.items():
            try:
                database.prepare(query, *_ALSO_NEEDS.get(name, ()))
            except NotExportedError as error:
                self.lacks[name] = str(error)
        self._connection = database.connection.cursor()

    def names_in(self, *folders: str) -> list[str]:
        return [name for name, folder in self._folders.items() if folder in folders and name not in self.lacks]

    def keep(self, name: str, parameters: object = None) -> None:
        """Make the working table of that name."""
        self._run(f"create temp table {name} as\n{self._queries[name]}", parameters)

    def define_macros(self) -> None:
        self._run(query_text("macros"))

    def ask(self, name: str, parameters: object = None) -> Table:
        return self._run(self._queries[name], parameters)

    def rows(self, name: str) -> list[dict[str, Any]]:
        table = self.ask(name)
        return [dict(zip(table.columns, row, strict=True)) for row in table.rows]

    def _run(self, query: str, parameters: object = None) -> Table:
        with duckdb_errors():
            result = self._connection.execute(query, parameters)
            return Table([column[0] for column in result.description], result.fetchall())


def query_text(name: str) -> str:
    return sql_text(f"commands/dashboard/{name}")
