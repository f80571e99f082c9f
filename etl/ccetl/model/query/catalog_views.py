"""Writes the library into the catalog, with its comments, and leaves the user's own objects alone."""

import duckdb

from ccetl.base.errors import CcetlError
from ccetl.base.sql_files import sql_text
from ccetl.model.query import base_views
from ccetl.model.query.library import View, all_views, cached_tables, own_views, shipped_views
from ccetl.model.query.quoting import identifier, literal
from ccetl.model.query.scope import Scope
from ccetl.model.query.settings_views import SETTINGS_VIEWS, prices_of, settings_view
from ccetl.model.query.view_graph import ViewGraph
from ccetl.store.cache import Cache
from ccetl.store.folder import WarehouseFolder
from ccetl.store.generation import TABLES


def install_views(
    connection: duckdb.DuckDBPyConnection, warehouse: WarehouseFolder, installed_before: list[str]
) -> tuple[list[str], list[str]]:
    """Returns the names that were installed, and what is wrong with the user's own views and prices."""
    taken = _taken_names(connection, installed_before, warehouse)
    views = all_views(warehouse.own_views, taken)
    hiding = {name: f"Your {name}" for name in taken} | {name: view.path for name, view in views.items() if view.is_own}
    problems = prices_of(warehouse).problems + [
        f"{hiding[name]} hides the shipped view of that name." for name in sorted(hiding.keys() & shipped_views())
    ]
    graph = ViewGraph(views, connection)

    statements = ["set parquet_metadata_cache = true", "begin", sql_text("macros"), Scope().macro()]
    statements += ["create schema if not exists stored", "create schema if not exists resolved"]
    statements += [f"drop view if exists {identifier(name)}" for name in installed_before if name not in taken]
    statements += [f"create or replace view {name} as {sql}" for name, sql in _base_views(warehouse).items()]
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
    comments = {f"view {name}": view.description or f"From {view.path.name}."}
    comments |= {f"column {name}.{identifier(column)}": text for column, text in view.columns.items()}
    connection.execute(";".join(f"comment on {what} is {literal(text)}" for what, text in comments.items()))


def _taken_names(
    connection: duckdb.DuckDBPyConnection, installed_before: list[str], warehouse: WarehouseFolder
) -> set[str]:
    """The user's tables, and the views that they made in the shell: those that ccetl did not install and comment."""
    listed = "select lower({}), comment from {}() where schema_name = 'main' and not internal"
    tables = connection.execute(listed.format("table_name", "duckdb_tables")).fetchall()
    views = connection.execute(listed.format("view_name", "duckdb_views")).fetchall()
    made_by_hand = {
        name
        for name, comment in views
        if not name.startswith("_") and (comment is None or (installed_before and name not in installed_before))
    }
    return {name for name, _ in tables} | (made_by_hand & shipped_views().keys()) - own_views(
        warehouse.own_views
    ).keys()


def _create(connection: duckdb.DuckDBPyConnection, view: View) -> None:
    connection.execute(f"create or replace view {identifier(view.name)} as {view.sql}")
    document(connection, view)


def _base_views(warehouse: WarehouseFolder) -> dict[str, str]:
    generation = warehouse.generation()
    cache = Cache.of(generation)
    return {
        "stored.batches": base_views.live_batches(generation),
        **{f"stored.{table}": base_views.of_live_markers(table, generation) for table in TABLES},
        **{name: settings_view(name, warehouse, is_strict=False) for name in SETTINGS_VIEWS},
        "stored.runs": base_views.syncs(warehouse.sync_log),
        "resolved.segments": base_views.live_segments(cache),
        **{f"resolved.{table}": base_views.of_live_segments(table, cache) for table in cached_tables()},
    }
