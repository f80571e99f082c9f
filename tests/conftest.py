import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings
from xxhash import xxh3_64_hexdigest

from builders import jsonl
from ccetl.base.startup import collect_garbage_rarely
from ccetl.cli.app import run
from ccetl.jobs.loading import Load
from ccetl.jobs.readiness import made_ready
from ccetl.jobs.sync import sync
from ccetl.jobs.writing import writing
from ccetl.model.query.commit_tables import CommitTables
from ccetl.model.query.database import Database
from ccetl.model.query.library import all_views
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


def _tables_in(query):
    return re.findall(r"(?:from|join)\s+([\w.(]+)", query) or [""]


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

    def store(self, *logs, warehouse=None):
        """Commit the logs' new lines, and resolve nothing, as a question does before it answers. It is far quicker."""
        for log in logs:
            self.write(log)
        with writing(warehouse or self.warehouse, print) as writer:
            writer.tidy()
            load = Load(writer.warehouse, [self.projects], print, are_named=True)
            load.run(writer.generation, on_progress=lambda done, total: None)
        assert load.summary.errors == []
        return load.summary

    def start_with(self, *logs):
        """Copy a warehouse of these logs, which is made once for all tests. The logs are not in this home."""
        files = [(log.relative_path, log.records, log.meta) for log in logs]
        template = self._templates / xxh3_64_hexdigest(ascii(files).encode())
        if not template.exists():
            Home(template, self._capsys).sync(*logs)
        shutil.copytree(template / "warehouse", self.warehouse.root)

    def loaded_sessions(self):
        return self.column("select distinct session_id from stored.threads order by 1")

    def database(self, scope=None):
        warehouse, cache = made_ready(self.warehouse, print)
        return Database(warehouse, scope, "UTC", CommitTables(warehouse, cache), all_views(warehouse.own_views))

    def rows(self, query, scope=None):
        """The whole result as tuples, in UTC, with doubles rounded to nine places."""
        reads_only_stored_lines = all(name.startswith("stored.") for name in _tables_in(query))
        with Database(self.warehouse, scope, "UTC") if reads_only_stored_lines else self.database(scope) as database:
            rows = database.execute(query).fetchall()
        return [tuple(round(value, 9) if isinstance(value, float) else value for value in row) for row in rows]

    def column(self, query, scope=None):
        return [value for (value,) in self.rows(query, scope)]

    def run(self, *arguments, code=0):
        """Run the command line in this process. It must exit with `code`, unless that is None."""
        self._capsys.readouterr()
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(sys, "argv", ["ccetl", *map(str, arguments)])
            with pytest.raises(SystemExit) as ending:
                run()
        printed = Printed(*self._capsys.readouterr())
        assert code in (None, ending.value.code or 0), printed
        return printed

    def spawn(self, *arguments, **options):
        """Start the command line as a process of its own."""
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
def home(scratch_environment, capsys, templates):
    return Home(scratch_environment, capsys, templates)


@pytest.fixture
def symlinks(tmp_path):
    """Windows lets few users make them, and Wine only pretends to."""
    with suppress(OSError):
        (tmp_path / "link").symlink_to(tmp_path)
    if not (tmp_path / "link").is_symlink():
        pytest.skip("Symbolic links cannot be made here.")
    (tmp_path / "link").unlink()
