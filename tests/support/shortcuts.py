"""Warehouses that are made once, and copied for each test that asks about them."""

import shutil

import pytest

from ccetl.jobs.readiness import made_ready

_TEMPLATES = {}


def load_template(build, home, tmp_path_factory):
    """Gives `home` its own copy of the resolved warehouse that `build(home)` makes the first time."""
    if build in _TEMPLATES:
        shutil.copytree(_TEMPLATES[build], home.warehouse.root)
    else:
        build(home)
        made_ready(home.warehouse, print)
        _TEMPLATES[build] = shutil.copytree(home.warehouse.root, tmp_path_factory.mktemp("template") / "warehouse")


def built_once(build):
    """Makes a fixture of `build(home)`, which returns `home`."""

    @pytest.fixture(name=build.__name__)
    def fixture(home, tmp_path_factory):
        load_template(build, home, tmp_path_factory)
        return home

    return fixture
