"""Gives the exports of ccetl 0.1 the keys that later ones carry. Each SQL file is a step or one of the tables."""

from pathlib import Path

import duckdb

from ccetl.model.query.library import View
from ccetl.model.query.view_graph import ViewGraph

STEPS = {path.stem: View(path.stem, "keyless", path) for path in Path(__file__).parent.glob("*.sql")}


def query_of(name: str, connection: duckdb.DuckDBPyConnection) -> tuple[str, set[str]]:
    """The query, and the tables that it reads as they were exported, in the schemas `keyless` and `keyed`."""
    graph = ViewGraph(STEPS, connection)
    steps = [STEPS[step] for step in graph.in_order([name])]
    query = "with " + ", ".join(f"{step.name} as ({step.sql}\n)" for step in steps)
    read = {table for step in steps for table in graph.references(step)} - STEPS.keys()
    return f"{query} from {name}", read
