"""Writes sql/share/lineage.json, which `--from` reads. `make docs` runs it.

Each view is planned over empty tables that stand for the views beneath it. DuckDB's plan then names the columns that
it reads of those, and what they read in turn is known already.
"""

import json

import duckdb

from ccetl.base.sql_files import sql_text
from ccetl.model.pricing.table import price_table
from ccetl.model.query import base_views
from ccetl.model.query.engine import NO_NETWORK
from ccetl.model.query.library import resolve_steps, shipped_views
from ccetl.model.query.quoting import identifier
from ccetl.model.query.view_graph import ViewGraph
from ccetl.share.export.columns import shared_columns
from ccetl.share.export.tables import TABLES as EXPORTED
from ccetl.share.team.lineage import LINEAGE, ViewLineage
from ccetl.share.team.tables import BENEATH_TOTALS
from ccetl.store.generation import TABLES as STORED
from ccetl.store.parts import schema_of

# On exports, each of these is read from the exported table that it is paired with.
SOURCES = {table: table for table in EXPORTED} | {
    name.removeprefix("exported."): table for name, table in BENEATH_TOTALS.items()
}
# These have other SQL on exports, which reads only what every export has.
ABOUT_EXPORTS = ("_repositories", "_source_checks", "source_freshness")
# Every other optimizer would see that the tables are empty, or move a filter's columns out of sight.
# The rewriter cuts a whole row that a macro takes down to the columns that it reads.
OTHER_OPTIMIZERS = """
    select string_agg(name, ',') from duckdb_optimizers() where name not in ('unused_columns', 'expression_rewriter')"""


def text() -> str:
    views, types, lineages = {**resolve_steps(), **shipped_views()}, {}, {}
    with duckdb.connect(config=NO_NETWORK | {"threads": 1}) as connection:
        _create_stored_tables(connection)
        connection.execute(f"set disabled_optimizers = '{connection.execute(OTHER_OPTIMIZERS).fetchone()[0]}'")
        for name in ViewGraph(views, connection).in_order(shipped_views()):
            view = views[name]
            relation = connection.sql(view.sql)
            kinds = dict(zip(relation.columns, relation.types, strict=True))
            types[name] = {column: str(kind).lower() for column, kind in kinds.items()}
            figures = shared_columns(view, {column: kind.id for column, kind in kinds.items()})
            if name in SOURCES:
                lineages[name] = ViewLineage([], {column: [f"{SOURCES[name]}.{column}"] for column in kinds}, figures)
            elif name in shipped_views() and name not in ABOUT_EXPORTS:
                read = {column: _read_for(connection, column, view, lineages) for column in kinds}
                rows = set.intersection(*read.values())
                columns = {column: sorted(sources - rows) for column, sources in read.items()}
                lineages[name] = ViewLineage(sorted(rows), columns, figures)
            _create_empty_table(connection, name, types[name])
    listed = {name: it._asdict() for name, it in lineages.items() if name in shipped_views()}
    return f'{{"types": {_by_line({name: types[name] for name in SOURCES})},\n"views": {_by_line(listed)}}}\n'


def _create_stored_tables(connection):
    connection.execute(f"create schema stored; create schema resolved;\n{sql_text('macros')}")
    for table in STORED:
        connection.from_arrow(schema_of(table).empty_table()).create(f"stored.{table}")
    connection.execute(f"create table stored.prices as {base_views.prices(price_table())}")
    connection.execute(f"create table stored.aliases as {base_views.aliases({})}")
    connection.execute(f"create table stored.clients as {base_views.clients()}")
    _create_empty_table(connection, "stored.runs", base_views.sync_types())


def _create_empty_table(connection, name, types):
    columns = ", ".join(f"{identifier(column)} {kind}" for column, kind in types.items())
    connection.execute(f"create table {name} ({columns})")


def _read_for(connection, column, view, lineages):
    """The exported columns that are read for one column of a view."""
    read = set()

    def visit(node):
        table = ".".join(node.get("Table", "").replace('"', "").split(".")[1:]).removeprefix("main.")
        if table in lineages:
            columns = node.get("Projections") or []
            names = [name.strip('"') for name in ([columns] if isinstance(columns, str) else columns)]
            read.update(".".join(source) for source in lineages[table].read_for(names))
        return node

    query = f"select {identifier(column)} from ({view.sql}\n)"
    ((_, plan),) = connection.execute(f"explain (format json) {query}").fetchall()
    json.loads(plan, object_hook=visit)
    return read


def _by_line(entries):
    """A line for each entry, so that a change to one view changes one line."""
    return "{\n" + ",\n".join(f"{json.dumps(name)}: {json.dumps(entries[name])}" for name in sorted(entries)) + "\n}"


def write():
    LINEAGE.write_text(text(), encoding="utf-8", newline="\n")
