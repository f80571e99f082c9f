"""Ways for a test to leave out slow work that it is not about."""

import shutil

import duckdb
import pytest

from ccetl.model.query.library import all_views
from ccetl.model.query.view_graph import ViewGraph

_TEMPLATES = {}


def load_template(build, home, tmp_path_factory):
    """Gives `home` its own copy of the resolved warehouse that `build(home)` makes the first time."""
    if build in _TEMPLATES:
        shutil.copytree(_TEMPLATES[build], home.warehouse.root)
    else:
        build(home)
        home.rows("from resolved.files")
        _TEMPLATES[build] = shutil.copytree(home.warehouse.root, tmp_path_factory.mktemp("template") / "warehouse")


def built_once(build):
    """Makes a fixture of `build(home)`, which returns `home`."""

    @pytest.fixture(name=build.__name__)
    def fixture(home, tmp_path_factory):
        load_template(build, home, tmp_path_factory)
        return home

    return fixture


def export_only(monkeypatch, *tables):
    monkeypatch.setattr("ccetl.share.export.job.TABLES", tables)


def install_only(monkeypatch, *names):
    """The shell's catalog gets these views, the user's own, and those that they read."""

    def needed(folder, taken):
        views = all_views(folder, taken)
        own = [name for name, view in views.items() if view.is_own]
        with duckdb.connect() as connection:
            return {name: views[name] for name in ViewGraph(views, connection).in_order([*names, *own])}

    monkeypatch.setattr("ccetl.model.query.catalog_views.all_views", needed)
