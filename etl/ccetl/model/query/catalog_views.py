"""Writes the library into the catalog, with its comments, and leaves the user's own objects alone."""

import duckdb

from ccetl.base.errors import CcetlError
from ccetl.model.pricing.table import PriceTable
from ccetl.model.query import base_views
from ccetl.model.query.library import View, all_views, cached_tables, own_views, shipped_views
from ccetl.model.query.quoting import identifier, literal
from ccetl.model.query.reserved import RESERVED
from ccetl.model.query.scope import Scope
from ccetl.model.query.view_graph import ViewGraph
from ccetl.store.cache import Cache
from ccetl.store.folder import WarehouseFolder
from ccetl.store.generation import TABLES


def install_views(
    connection: duckdb.DuckDBPyConnection, warehouse: WarehouseFolder, prices: PriceTable, installed_before: list[str]
) -> tuple[list[str], list[str]]:
    """Returns the names that were installed, and a message for each view that was not."""
    taken = _taken_names(connection, installed_before)
    views = all_views(warehouse.own_views, taken)
    problems = [
        f"Your {name} hides the view of that name. Rename it." for name in sorted(taken & shipped_views().keys())
    ]
    for name, view in own_views(warehouse.own_views).items():
        if name in shipped_views():
            fate = "so it is left out" if name in RESERVED else "which it hides"
            problems.append(f"{view.path} has the name of a shipped view, {fate}. Rename it.")
    graph = ViewGraph(views, connection)

    statements = ["set parquet_metadata_cache = true", "begin", Scope().macro()]
    statements += ["create schema if not exists stored", "create schema if not exists resolved"]
    statements += [f"drop view if exists {identifier(name)}" for name in installed_before if name not in taken]
    statements += [f"create or replace view {name} as {sql}" for name, sql in _base_views(warehouse, prices).items()]
    connection.execute("\n;".join(statements))
    installed = graph.in_order(name for name, view in views.items() if view.is_public and not view.is_own)
    read = {table for name in installed for table in graph.references(views[name])}
    for name in installed:
        _create(connection, views[name])
        if name in read:
            # Creating a view binds all that lies below it. An empty table hides this one, until the connection closes.
            connection.execute(f"create temp table {identifier(name)} as from {identifier(name)} with no data")
    connection.execute("commit")
    # An error would abort a transaction, so these go in one at a time.
    for view in (view for view in views.values() if view.is_own):
        try:
            for name in graph.in_order([view.name], {*installed, *taken}):
                _create(connection, views[name])
                installed.append(name)
        except (duckdb.Error, CcetlError) as error:
            problems.append(str(error if str(view.path) in str(error) else view.broken(error)))
    return installed, problems


def document(connection: duckdb.DuckDBPyConnection, view: View) -> None:
    name = identifier(view.name)
    comments = {f"view {name}": view.description or None}
    comments |= {f"column {name}.{identifier(column)}": text for column, text in view.columns.items()}
    connection.execute(";".join(f"comment on {what} is {literal(text)}" for what, text in comments.items()))


def _taken_names(connection: duckdb.DuckDBPyConnection, installed_before: list[str]) -> set[str]:
    """The user's tables, and the views that they made in the shell, which unlike ccetl's have no comment."""
    listed = "select lower({}) from {}() where schema_name = 'main' and not internal"
    tables = connection.execute(listed.format("table_name", "duckdb_tables")).fetchall()
    views = connection.execute(listed.format("view_name", "duckdb_views") + " and comment is null").fetchall()
    return {name for (name,) in tables} | ({name for (name,) in views} & shipped_views().keys()).difference(
        RESERVED, installed_before
    )


def _create(connection: duckdb.DuckDBPyConnection, view: View) -> None:
    connection.execute(f"create or replace view {identifier(view.name)} as {view.sql}")
    document(connection, view)


def _base_views(warehouse: WarehouseFolder, prices: PriceTable) -> dict[str, str]:
    generation = warehouse.generation()
    cache = Cache.of(generation)
    return {
        "stored.batches": base_views.live_batches(generation),
        **{f"stored.{table}": base_views.of_live_markers(table, generation) for table in TABLES},
        "stored.prices": base_views.prices(prices),
        "stored.aliases": base_views.aliases(warehouse.config().repositories),
        "stored.runs": base_views.syncs(warehouse.sync_log),
        "resolved.segments": base_views.live_segments(cache),
        **{f"resolved.{table}": base_views.of_live_segments(table, cache) for table in cached_tables()},
    }
