"""Writes the library into the catalog, with its comments, and leaves the user's own objects alone."""

from collections.abc import Mapping
from pathlib import Path

import duckdb
from xxhash import xxh3_64_hexdigest

from ccetl.base.errors import CcetlError
from ccetl.base.sql_files import sql_text
from ccetl.model.query import base_views
from ccetl.model.query.catalog_template import copy_template
from ccetl.model.query.engine import NO_NETWORK
from ccetl.model.query.library import View, Views, all_views, cached_tables, own_views, shipped_views
from ccetl.model.query.quoting import identifier, literal
from ccetl.model.query.scope import Scope
from ccetl.model.query.settings_views import SETTINGS_VIEWS, prices_of, settings_view
from ccetl.model.query.versions import cache_in, library_version, resolve_version
from ccetl.model.query.view_graph import ViewGraph
from ccetl.store.folder import WarehouseFolder
from ccetl.store.generation import FORMAT, TABLES

# The oldest that has all we need, so that a 1.x shell can open the file.
_NEW_FILE = {**NO_NETWORK, "storage_compatibility_version": "v1.0.0"}
_SCHEMAS = "create schema if not exists stored; create schema if not exists resolved"
_LISTED = "select lower({}), comment from {}() where schema_name = 'main' and not internal and not temporary"
_LIBRARY = "stored._library"  # A view of one row: the version of the library in the catalog, and its views' names.


def new_catalog(path: Path, warehouse: WarehouseFolder) -> None:
    """Writes a catalog with the library over empty base views. `install_views` then points those at the warehouse."""

    def make(target: Path) -> None:
        with duckdb.connect(config=NO_NETWORK) as real, duckdb.connect(target, config=_NEW_FILE) as template:
            real.execute(_SCHEMAS)
            _create_base_views(real, bases := _base_views(warehouse))
            template.execute(_SCHEMAS)
            _create_base_views(template, {name: _without_rows(real, name) for name in bases})
            _install_library(template, shipped_views(), [])

    copy_template(_version_of(shipped_views()), path, make)


def install_views(
    connection: duckdb.DuckDBPyConnection, warehouse: WarehouseFolder, installed_before: list[str]
) -> tuple[list[str], list[str]]:
    """Returns the names that were installed, and what is wrong with the user's own views and prices."""
    comments = dict(connection.execute(_LISTED.format("view_name", "duckdb_views")).fetchall())
    taken = _taken_names(connection, comments, installed_before, warehouse)
    views = all_views(warehouse.own_views, taken)
    hiding = {name: f"Your {name}" for name in taken} | {name: view.path for name, view in views.items() if view.is_own}
    problems = prices_of(warehouse).problems + [
        f"{hiding[name]} hides the shipped view of that name." for name in sorted(hiding.keys() & shipped_views())
    ]
    connection.execute(f"set parquet_metadata_cache = true; begin; {_SCHEMAS}")
    _create_base_views(connection, _base_views(warehouse))
    earlier = [name for name in installed_before if name not in taken]
    if installed := _library_in(connection, views, comments):
        _drop(connection, [name for name in earlier if name not in installed])
    else:
        installed = _install_library(connection, views, earlier)
    connection.execute("commit")
    graph = ViewGraph(views, connection)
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


def _install_library(connection: duckdb.DuckDBPyConnection, views: Views, replaced: list[str]) -> list[str]:
    graph = ViewGraph(views, connection)
    connection.execute(f"{sql_text('macros')}\n;{Scope().macro()}")
    _drop(connection, replaced)
    installed = graph.in_order(name for name, view in views.items() if view.is_public and not view.is_own)
    read = {table for name in installed for table in graph.references(views[name])}
    for name in installed:
        _create(connection, views[name])
        if name in read:
            # Creating a view binds all that lies below it. An empty table hides this one, until the connection closes.
            connection.execute(f"create temp table {identifier(name)} as from {identifier(name)} with no data")
    names = ", ".join(map(literal, installed))
    connection.execute(f"create or replace view {_LIBRARY} as select {literal(_version_of(views))}, [{names}]")
    return installed


def _library_in(connection: duckdb.DuckDBPyConnection, views: Views, comments: Mapping[str, object]) -> list[str]:
    """The shipped views in the catalog, if they are today's and none has been dropped. Otherwise none."""
    is_listed = f"from duckdb_views() where schema_name || '.' || view_name = {literal(_LIBRARY)}"
    if not connection.execute(is_listed).fetchall():
        return []
    ((version, names),) = connection.execute(f"from {_LIBRARY}").fetchall()
    return list(names) if version == _version_of(views) and all(map(comments.get, names)) else []


def _version_of(views: Views) -> str:
    """A shipped view gets another name where the user has taken its own, so the names count too."""
    names = [name for name, view in views.items() if not view.is_own]
    return xxh3_64_hexdigest(repr((library_version(), resolve_version(), duckdb.__version__, FORMAT, names)).encode())


def _taken_names(
    connection: duckdb.DuckDBPyConnection,
    comments: Mapping[str, object],
    installed_before: list[str],
    warehouse: WarehouseFolder,
) -> set[str]:
    """The user's tables, and the views that they made in the shell: those that ccetl did not install and comment."""
    tables = {name for name, _ in connection.execute(_LISTED.format("table_name", "duckdb_tables")).fetchall()}
    made_by_hand = {
        name
        for name, comment in comments.items()
        if not name.startswith("_") and (comment is None or (installed_before and name not in installed_before))
    }
    return tables | (made_by_hand & shipped_views().keys()) - own_views(warehouse.own_views).keys()


def _drop(connection: duckdb.DuckDBPyConnection, views: list[str]) -> None:
    for name in views:
        connection.execute(f"drop view if exists {identifier(name)}")


def _create_base_views(connection: duckdb.DuckDBPyConnection, queries: Mapping[str, str]) -> None:
    connection.execute("\n;".join(f"create or replace view {name} as {sql}" for name, sql in queries.items()))


def _without_rows(connection: duckdb.DuckDBPyConnection, view: str) -> str:
    """A query with the columns of a view, which names no file."""
    columns = connection.execute(f"select column_name, column_type from (describe {view})").fetchall()
    return f"select {', '.join(f'null::{kind} as {identifier(name)}' for name, kind in columns)} where false"


def _create(connection: duckdb.DuckDBPyConnection, view: View) -> None:
    connection.execute(f"create or replace view {identifier(view.name)} as {view.sql}")
    document(connection, view)


def _base_views(warehouse: WarehouseFolder) -> dict[str, str]:
    generation = warehouse.generation()
    cache = cache_in(generation.root)
    return {
        "stored.batches": base_views.live_batches(generation),
        **{f"stored.{table}": base_views.of_live_markers(table, generation) for table in TABLES},
        **{name: settings_view(name, warehouse, is_strict=False) for name in SETTINGS_VIEWS},
        "stored.runs": base_views.syncs(warehouse.sync_log),
        "resolved.segments": base_views.live_segments(cache),
        **{f"resolved.{table}": base_views.of_live_segments(table, cache) for table in cached_tables()},
    }
