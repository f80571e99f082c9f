"""The columns and types of a warehouse's tables and entities, where there is no warehouse to ask."""

from functools import cache

import duckdb

from ccetl.base.sql_files import sql_text
from ccetl.model.pricing.table import price_table
from ccetl.model.query import base_views
from ccetl.model.query.engine import NO_NETWORK
from ccetl.model.query.library import resolve_steps, shipped_views
from ccetl.model.query.quoting import identifier
from ccetl.model.query.view_graph import ViewGraph
from ccetl.share.export.tables import TABLES as EXPORTED
from ccetl.store.generation import TABLES
from ccetl.store.parts import schema_of

Types = dict[str, duckdb.sqltypes.DuckDBPyType]
# DuckDB can read an Arrow schema itself, but would import pandas to do so.
_SQL_TYPES = {"bool": "boolean", "int64": "bigint", "string": "varchar", "binary": "blob"}
_SQL_TYPES |= {
    "list<item: string>": "varchar[]",
    "timestamp[us, tz=UTC]": "timestamptz",
    "extension<arrow.json>": "json",
}


@cache
def table_types() -> dict[str, Types]:
    """Binds each step and view on empty tables. Nothing is run."""
    views = {**resolve_steps(), **shipped_views()}
    types = {}
    with duckdb.connect(config=NO_NETWORK) as connection:

        def add(name: str, relation: duckdb.DuckDBPyRelation) -> None:
            types[name] = dict(zip(relation.columns, relation.types, strict=True))
            connection.execute(empty_table(name, types[name]))

        connection.execute(f"create schema stored; create schema resolved;\n{sql_text('macros')}")
        for table in TABLES:
            nulls = [f"null::{_SQL_TYPES[str(field.type)]} as {identifier(field.name)}" for field in schema_of(table)]
            add(f"stored.{table}", connection.sql(f"select {', '.join(nulls)}"))
        add("stored.prices", connection.sql(base_views.prices(price_table())))
        add("stored.aliases", connection.sql(base_views.aliases({})))
        for name in ViewGraph(views, connection).in_order(EXPORTED):
            add(name, connection.sql(views[name].sql))
    return types


def empty_table(name: str, types: Types) -> str:
    return f"create table {name} ({', '.join(f'{identifier(column)} {kind}' for column, kind in types.items())})"
