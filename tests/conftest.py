import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import duckdb
import pytest
from hypothesis import HealthCheck, settings
from xxhash import xxh3_64_hexdigest

from builders import jsonl
from ccetl.base.startup import collect_garbage_rarely
from ccetl.cli.app import run
from ccetl.jobs.sync import sync
from ccetl.jobs.upkeep import clear_the_way
from ccetl.model.query.catalog import refresh_catalog
from ccetl.model.query.commit_tables import CommitTables
from ccetl.model.query.database import Database
from ccetl.model.query.library import all_views
from ccetl.model.resolve.upkeep import update_cache
from ccetl.store.folder import WarehouseFolder

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
collect_garbage_rarely()

TESTS = Path(__file__).parent


def pytest_collection_modifyitems(items):
    """The folders with the longest tests go first, so that the workers end together."""
    slow = (TESTS, TESTS / "share", TESTS / "model/resolve")
    items.sort(key=lambda item: item.path.parent not in slow)


class Printed(NamedTuple):
    out: str
    err: str


class Home:
    """A scratch home with a Claude folder, and a warehouse that `sync` will make."""

    def __init__(self, root, capsys, templates=None):
        self.root, self._capsys, self._templates = root, capsys, templates
        self.projects = root / ".claude/projects"
        self.projects.mkdir(parents=True)
        self.warehouse = WarehouseFolder(root / "warehouse")

    def write(self, log, data=None):
        path = self.projects / log.relative_path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(jsonl(log.records) if data is None else data)
        if log.meta:
            path.with_suffix(".meta.json").write_text(json.dumps(log.meta))
        return path

    def sync(self, *logs):
        for log in logs:
            self.write(log)
        summary = sync(self.warehouse, [self.projects])
        assert summary.errors == []
        return summary

    def start_with(self, *logs):
        """Copy a warehouse of these logs, which is made once for all tests. The logs are not in this home."""
        files = [(log.relative_path, log.records, log.meta) for log in logs]
        template = self._templates / xxh3_64_hexdigest(ascii(files).encode())
        if not template.exists():
            maker = Home(template, self._capsys)
            maker.sync(*logs)
            maker.resolve()
        shutil.copytree(template / "warehouse", self.warehouse.root)

    def resolve(self):
        update_cache(self.warehouse, None)

    def spare_the_catalog(self):
        """Make an empty warehouse whose catalog passes for written, so that a sync in another process leaves it."""
        self.warehouse.make_folder()
        clear_the_way(self.warehouse)
        refresh_catalog(self.warehouse)

    def loaded_sessions(self):
        return self.column("select distinct session_id from stored.threads order by 1")

    def database(self, scope=None):
        return Database(self.warehouse, scope, "UTC", views=all_views(self.warehouse.own_views))

    def rows(self, query, scope=None):
        """The whole result as tuples, in UTC, with doubles rounded to nine places."""
        with self.database(scope) as database:
            rows = database.execute(query).fetchall()
        return [tuple(round(value, 9) if isinstance(value, float) else value for value in row) for row in rows]

    def column(self, query, scope=None):
        return [value for (value,) in self.rows(query, scope)]

    def run(self, *arguments, code=0):
        """Run the command line in this process."""
        self._capsys.readouterr()
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(sys, "argv", ["ccetl", *map(str, arguments)])
            with pytest.raises(SystemExit) as ending:
                run()
        printed = Printed(*self._capsys.readouterr())
        assert (ending.value.code or 0) == code, printed
        return printed

    def spawn(self, *arguments, **options):
        """Start the command line as a process of its own."""
        if self.warehouse.generation_folders() and arguments[0] != "sync":
            self.resolve()
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [sys.executable, "-m", "ccetl", *map(str, arguments)]
        return subprocess.Popen(command, text=True, encoding="utf-8", **pipes | options)


@pytest.fixture(autouse=True)
def scratch_environment(tmp_path, monkeypatch, pytestconfig):
    """No test can see the real home, Claude or Codex folder, warehouse or schedulers."""
    root = Path(os.path.realpath(tmp_path)) / "home"
    root.mkdir()
    for name in [name for name in os.environ if name.startswith(("XDG_", "CLAUDE_", "CODEX_", "CCETL_"))]:
        monkeypatch.delenv(name)
    folders = {"HOME": "", "USERPROFILE": "", "APPDATA": "AppData/Roaming", "LOCALAPPDATA": "AppData/Local"}
    for name, folder in folders.items():
        monkeypatch.setenv(name, str(root / folder))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(root / ".claude"))
    monkeypatch.setenv("CCETL_WAREHOUSE", str(root / "warehouse"))
    monkeypatch.setenv("CODEX_HOME", str(root / ".codex"))
    monkeypatch.setenv("CCETL_NO_SYNC", "1")  # The tests of questions that load unset it.
    guards = root.with_name("guards")
    guards.mkdir()
    for scheduler in ("systemctl", "crontab", "launchctl", "schtasks"):
        (guards / scheduler).write_text("#!/bin/sh\necho 'Tests must not reach a real scheduler.' >&2; exit 1\n")
        (guards / scheduler).chmod(0o755)
    monkeypatch.setenv("PATH", str(guards), prepend=os.pathsep)
    # The scanner's rules take seconds to compile.
    monkeypatch.setenv("KF_RULE_CACHE_DIR", str(pytestconfig.rootpath / ".pytest_cache/scanner"))
    monkeypatch.setenv("TZ", "UTC")
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # Each spawned process would compile ccetl anew.
    monkeypatch.chdir(root)
    return root


@pytest.fixture(autouse=True)
def no_flushing(monkeypatch):
    """Only a power cut would show it. The tests that are about flushing put their own in its place."""
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


@pytest.fixture(scope="session")
def templates(tmp_path_factory):
    return tmp_path_factory.mktemp("templates")


@pytest.fixture
def home(scratch_environment, capsys, monkeypatch, request, templates):
    """Two steps of a sync are slow however small it is, so in this process a test has to ask for them.

    Only tests marked `catalog` write the shell's views. Only those and the ones marked `resolving` resolve at each
    write; the others resolve, without a remark, when they ask a question. `home.rows` resolves only for a query
    that reads the cache.
    """
    if not any(map(request.node.get_closest_marker, ("catalog", "resolving"))):
        resolve_when_asked(monkeypatch)
    if not request.path.is_relative_to(TESTS / "sql/resolve"):
        monkeypatch.setattr("ccetl.model.resolve.steps._AT_ONCE", 1)  # The other core has tests of its own to run.
        monkeypatch.setattr("ccetl.model.resolve.resolver._FOR_LITTLE", hasty_planning())
    if not request.path.is_relative_to(TESTS / "sql"):
        monkeypatch.setattr(duckdb, "connect", partial(with_one_thread, duckdb.connect))
    if not request.node.get_closest_marker("catalog"):
        monkeypatch.setattr("ccetl.model.query.catalog_views.install_views", lambda *arguments: ([], []))
        monkeypatch.setattr("ccetl.jobs.upkeep.refresh_catalog", lambda warehouse: [])
    return Home(scratch_environment, capsys, templates)


@pytest.fixture
def empty_catalog(home, monkeypatch):
    """A sync writes the file, without its views."""
    monkeypatch.setattr("ccetl.jobs.upkeep.refresh_catalog", refresh_catalog)


def with_one_thread(connect, database=":memory:", *, config=None, **options):
    """Starting and joining ten threads is much of a small query. Connections to a file must agree."""
    threads = {"threads": 1, "async_threads": 0} if database == ":memory:" else {}
    return connect(database, config=(config or {}) | threads, **options)


@cache
def hasty_planning():
    """For a few rows, optimizing a step takes longer than running it. The steps' own tests keep the real settings."""
    with duckdb.connect() as connection:
        optimizers = {name for (name,) in connection.execute("from duckdb_optimizers()").fetchall()}
    spared = ", ".join(sorted(optimizers - {"unused_columns", "filter_pushdown"}))
    return f"set threads = 1; set disabled_optimizers = '{spared}'"


def resolve_when_asked(monkeypatch):
    open_tables, sql_of = CommitTables.__init__, CommitTables.sql

    def open_unresolved(tables, warehouse, cache=None):
        open_tables(tables, warehouse, cache)
        tables.may_be_stale = cache is None

    def resolve_first(tables, name):
        if tables.may_be_stale and name.startswith("resolved."):
            update_cache(tables._warehouse, None)
            tables._resolved, tables.may_be_stale = tables._cache.latest(), False
        return sql_of(tables, name)

    monkeypatch.setattr("ccetl.jobs.upkeep.update_cache", lambda *arguments: None)
    monkeypatch.setattr("ccetl.jobs.status_line_costs._days", lambda warehouse: [])
    monkeypatch.setattr(CommitTables, "__init__", open_unresolved)
    monkeypatch.setattr(CommitTables, "sql", resolve_first)


@pytest.fixture
def symlinks(tmp_path):
    """Windows lets few users make them, and Wine only pretends to."""
    with suppress(OSError):
        (tmp_path / "link").symlink_to(tmp_path)
    if not (tmp_path / "link").is_symlink():
        pytest.skip("Symbolic links cannot be made here.")
    (tmp_path / "link").unlink()
