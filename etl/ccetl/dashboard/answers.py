"""Runs the page's queries. Each limits its own rows, so the page does not grow with the warehouse."""

from pathlib import Path
from typing import Any

from ccetl.query.database import Database

Row = dict[str, Any]


def answers_from(database: Database) -> dict[str, list[Row]]:
    """The rows of each file in queries/, under the file's name."""
    paths = sorted(Path(__file__).with_name("queries").glob("[!.]*.sql"))
    queries = {path.stem: path.read_text(encoding="utf-8") for path in paths}
    database.prepare(*queries.values())
    return {name: database.rows(query) for name, query in queries.items()}
