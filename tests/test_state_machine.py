"""Random histories of two warehouses, compared after every step with the model in `support/model.py`.

ccetl is driven only through its command line and its files. For a long run, set `STEPS`, and `SEED` for another one.
"""

import faulthandler
import io
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
from contextlib import contextmanager, suppress
from functools import partial, wraps
from pathlib import Path
from random import Random

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import Phase, Verbosity, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

from ccetl.store.folder import WarehouseFolder
from faults import Killed, dying_at
from histories import contents
from model import AGE_LIMIT, MASKABLE, SCRIPTS, Warehouse, lead_of
from releases import next_release

TOTALS = """
    select
        session_id, lead_session_id, prompts, subagents, tool_calls, calls, input_tokens::bigint, output_tokens::bigint,
        cache_read_tokens::bigint, round(cost_usd * 1e6)::bigint
    from sessions
"""
NAMES = ("desk", "laptop")
HARMS = ("sector", "sector", "bit", "derived part", "marker", "metadata", "cache cut", "cache gone", "catalog", "state")
WRITERS = ("question", "sync", "forget", "age", "mask", "merge", "rebuild")

warehouses = st.sampled_from(("desk", *NAMES))
picks = st.integers(0, 999)  # Chooses among whatever there is at that moment.
pieces = st.sampled_from((1500, 700, 333, 41, 2, 3000)) | st.integers(1, 1000)


def chosen(options, pick):
    return options[pick % len(options)]


def step(**strategies):
    """A rule that is written down before it runs, and after which the invariants are checked."""

    def decorate(action):
        @wraps(action)
        def run(machine, **arguments):
            spelt = ", ".join(f"{name}={value!r}" for name, value in arguments.items())
            machine.world.steps.append(f"machine.{action.__name__}({spelt})")
            action(machine, **arguments)
            machine.check()

        return rule(**strategies)(run)

    return decorate


class World:
    """What all histories of one test share: a way to run ccetl, and results that are worth remembering."""

    def __init__(self, home, monkeypatch):
        self.home, self.monkeypatch = home, monkeypatch
        self.steps, self.earlier_steps = [], 0
        self._fresh_totals = {}
        self._folders = (home.root / f"work-{number}" for number in itertools.count())
        monkeypatch.delenv("CCETL_NO_SYNC", raising=False)

    @contextmanager
    def folder(self):
        path = next(self._folders)
        try:
            yield path
        finally:
            shutil.rmtree(path, ignore_errors=True)

    def totals(self, *flags):
        rows = json.loads(self.home.run("sql", TOTALS, "--format", "json", *flags).out)
        return sorted(tuple(row.values()) for row in rows)

    def fresh_totals(self, teams):
        """The totals of one load of these logs, unmasked, into an empty warehouse. Each team is loaded only once."""
        if new := [team for team in teams if team not in self._fresh_totals]:
            with self.folder() as root, pytest.MonkeyPatch.context() as patch:
                for script, data in itertools.chain(*new):
                    (root / "claude/projects" / script.path).parent.mkdir(parents=True, exist_ok=True)
                    (root / "claude/projects" / script.path).write_bytes(data)
                # A question that makes the default warehouse is the cheapest load, since it writes no catalog.
                patch.delenv("CCETL_WAREHOUSE")
                patch.setenv("CLAUDE_CONFIG_DIR", str(root / "claude"))
                for name in ("HOME", "USERPROFILE", "LOCALAPPDATA"):
                    patch.setenv(name, str(root))
                rows = self.totals()
            for team in new:
                sessions = {script.session for script, _ in team}
                self._fresh_totals[team] = [row for row in rows if row[0] in sessions]
        return sorted(row for team in teams for row in self._fresh_totals[team])


class Machine(RuleBasedStateMachine):
    def __init__(self, world):
        super().__init__()
        self.world, self.root = world, world.home.root / "history"
        world.earlier_steps, world.steps = world.earlier_steps + len(world.steps), []
        shutil.rmtree(self.root, ignore_errors=True)
        self.projects = self.root / "claude/projects"
        for folder in (self.projects, self.root / "tmp"):
            folder.mkdir(parents=True)
        world.monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(self.projects.parent))
        world.monkeypatch.setattr(tempfile, "tempdir", str(self.root / "tmp"))
        self.written, self.deleted = {}, set()  # The logs' lengths, and those that the client has since deleted.
        self.models, self.backups = {}, {}
        self.interrupted = set()  # Until its next sync, a warehouse may keep old copies and an old catalog.
        self.checked = {}

    @initialize(size=pieces)
    def start(self, size):
        self.world.steps.append(f"machine.start(size={size})")
        self._write(SCRIPTS[0], size)
        self._sync("desk")
        self.check()

    # What the client does

    @precondition(lambda self: self._growing())
    @step(pick=picks, size=pieces)
    def append(self, pick, size):
        self._write(chosen(self._growing(), pick), size)

    # Hypothesis picks every rule equally often, and the client writes far more often than anything else happens.
    append_2 = append_3 = append_4 = append_5 = append_6 = append_7 = append

    @precondition(lambda self: self._unborn(leads=True))
    @step(pick=picks, size=pieces)
    def new_session(self, pick, size):
        self._write(chosen(self._unborn(leads=True), pick), size)

    @precondition(lambda self: self._unborn(leads=False))
    @step(pick=picks, size=pieces)
    def late_subagent_or_teammate(self, pick, size):
        script = chosen(self._unborn(leads=False), pick)
        self._write(script, script.opening + size if script.is_teammate else size)

    @precondition(lambda self: len(self._on_disk()) > 1)
    @step(pick=picks)
    def delete_a_source(self, pick):
        script = chosen(list(self._on_disk()), pick)
        (self.projects / script.path).unlink()
        self.deleted.add(script)

    # What the user does

    @step(name=warehouses)
    def question(self, name):
        self._do(self._existing(name), "question")

    @precondition(lambda self: self._growing() and len(self.world.steps) % 10 == 9)  # It is slow, so it is rare.
    @step(name=warehouses, pick=picks)
    def busy_hour(self, name, pick):
        """Enough small loads for them to be merged, and then enough time for the merged ones to be deleted."""
        name, script = self._existing(name), chosen(self._growing(), pick)
        for _ in range(18):
            self._write(script, 37)
            self._do(name, "question")
        for path in self._files(name, "**/*"):
            os.utime(path, (path.stat().st_mtime - 3600,) * 2)

    @step(name=warehouses)
    def sync(self, name):
        self._sync(name)

    @step(name=warehouses, pick=picks)
    def forget(self, name, pick):
        self._do(self._existing(name), "forget", pick)

    @step(name=warehouses)
    def forget_by_age(self, name):
        self._do(self._existing(name), "age")

    @step(name=warehouses, pick=picks)
    def mask(self, name, pick):
        self._do(self._existing(name), "mask", pick)

    @step(name=warehouses)
    def merge(self, name):
        self._do(name, "merge")

    @step(name=warehouses)
    def rebuild(self, name):
        self._do(self._existing(name), "rebuild")

    @step(name=warehouses)
    def back_up(self, name):
        name = self._existing(name)
        shutil.rmtree(self.root / f"{name}-backup", ignore_errors=True)
        shutil.copytree(self.root / name, self.root / f"{name}-backup")
        self.backups[name] = self.models[name], name in self.interrupted

    @precondition(lambda self: self.backups)
    @step(pick=picks, is_gone=st.booleans())
    def bring_back_a_backup(self, pick, is_gone):
        """In the two ways that the manual gives."""
        name = chosen(sorted(self.backups), pick)
        backup, (model, was_interrupted) = self.root / f"{name}-backup", self.backups[name]
        if is_gone:
            shutil.rmtree(self.root / name)
            shutil.copytree(backup, self.root / name)
            self.models[name] = model
            self.interrupted |= {name} if was_interrupted else set()
            self._sync(name)
        else:
            newest = max(backup.glob("gen-*"))
            shutil.copytree(newest, self.root / name / "set-aside" / f"{newest.name}-{len(self.world.steps)}")
            self.models[name] = self.models[name].load(model.lengths)
            self._do(name, "rebuild")

    @precondition(lambda self: len(self.world.steps) % 5 == 2)  # It takes as long as ten other steps.
    @step(name=warehouses, command=st.sampled_from(("sync", "sql")))
    def change_the_resolve_sql(self, name, command):
        """Another release uses the warehouse once, and then this one again."""
        name = self._existing(name)
        arguments = ["sql", "select count(added) from added"] if command == "sql" else ["sync"]
        with self._touching_only(name):
            done = subprocess.run(
                [sys.executable, "-m", "ccetl", *arguments, "--warehouse", self.root / name],
                env=os.environ | {"PYTHONPATH": str(next_release(self.world.home.root))},
                capture_output=True,
                text=True,
            )
        assert done.returncode == 0, done.stderr
        self.models[name] = self.models[name].load(self._on_disk())
        self.interrupted.add(name)

    # What goes wrong

    @step(name=warehouses, command=st.sampled_from(WRITERS), pick=picks, at=st.integers(0, 60))
    def kill(self, name, command, pick, at):
        """It dies at that change to the disk, and must leave the warehouse as it was before or as it is after."""
        name = self._existing(name)
        if not (plan := self._plan(name, command, pick)):
            return
        run, after = plan
        self.interrupted.add(name)
        try:
            with dying_at(at, drafts=self.root / name / "scratch" if pick % 2 else None):
                run()
        except Killed:
            if WarehouseFolder(self.root / name).generation().unmarked_batches()[1]:
                # The next writer may still commit that batch. This one has nothing else to do.
                self._run(name, "forget", "--before", "1990-01-01", "--yes")
            restored = self._restored(name)
            possible = [model for model in (self.models[name], after) if not self._differences(model, restored)]
            assert possible, self._differences(after, restored)
            if len(possible) == 2 and possible[0] != possible[1]:
                run()  # The logs do not show how far it came, so the user runs it again.
            after = possible[-1]
        self.models[name] = after

    @step(name=warehouses, harm=st.sampled_from(HARMS), pick=picks, at=st.integers(0, 1 << 20))
    def damage(self, name, harm, pick, at):
        """Only harm that the manual says loses nothing, followed by the remedy that it gives."""
        name = self._existing(name)
        if name in self.interrupted:
            self._sync(name)
        pattern, remedy = {
            "sector": ("**/*", "rebuild"),
            "bit": ("gen-*/data/events/*.parquet", "rebuild"),
            "derived part": ("gen-*/data/calls/*.parquet", "rebuild"),
            "marker": ("gen-*/commits/*", "rebuild"),
            "metadata": ("gen-*/generation*.json", "sync"),
            "cache cut": ("gen-*/resolved/**/*", "question"),
            "cache gone": ("gen-*/resolved/**/*", "question"),
            "catalog": ("ccetl.duckdb", "sync"),
            "state": ("state.json", "sync"),
        }[harm]
        if not (paths := [path for path in self._files(name, pattern) if path.stat().st_size]):
            return
        path = chosen(paths, pick)
        data = bytearray(path.read_bytes())
        if harm in ("bit", "marker"):
            data[at // 8 % len(data)] ^= 1 << at % 8
            path.write_bytes(data)
        elif harm == "sector":
            start = at % len(data)
            data[start : start + 4096] = (bytes(4096) if at % 2 else Random(at).randbytes(4096))[: len(data) - start]
            path.write_bytes(data)
        elif harm in ("cache gone", "derived part"):
            path.unlink()
        else:
            path.write_bytes(data[: at % min(len(data), 4096)])
        if remedy == "sync":
            self._sync(name)
        else:
            self._do(name, remedy)

    # The invariants

    def check(self):
        """A warehouse is checked again whenever one of its files, or what it should hold, has changed."""
        for name, model in self.models.items():
            if self.checked.get(name) == self._state(name):
                continue
            assert not (differences := self._differences(model, self._restored(name))), f"{name}: {differences}"
            with self._touching_only(name):
                totals = self.world.totals("--no-sync", "--warehouse", self.root / name)
            assert totals == self.world.fresh_totals(model.teams()), f"{name} differs from a fresh load"
            if name not in self.interrupted:
                with duckdb.connect(self.root / name / "ccetl.duckdb", read_only=True) as shell:
                    assert sorted(shell.execute(TOTALS).fetchall()) == totals, f"the shell differs in {name}"
                for path in self._files(name, "**/*") if model.gone_words else ():
                    readable = _readable(path)
                    assert not [word for word in model.gone_words if word.encode() in readable], path
            self.checked[name] = self._state(name)

    @contextmanager
    def _touching_only(self, name):
        before = _listing(self.root, but=self.root / name)
        try:
            yield
        finally:
            assert _listing(self.root, but=self.root / name) == before, f"something outside {name} has changed"

    def _restored(self, name):
        with self.world.folder() as folder:
            self._run(name, "restore", folder)
            return contents(folder)

    def _differences(self, model, restored):
        """Each log is in its place. A shorter copy, which came from the other warehouse, may lie under `other/`."""
        places = {f"projects/{script.path}": script for script in model.lengths}
        wrong = [f"{place} is missing" for place in places.keys() - restored.keys()]
        for place, data in restored.items():
            if model.aged and data.isspace():  # A backup's copy of a log that had only old lines.
                continue
            if script := places.get(place):
                is_right = len(data) == model.lengths[script] and model.fits(script, data)
            else:
                is_right = place.startswith("other/") and any(model.fits(script, data) for script in model.lengths)
            wrong += [] if is_right else [f"{place} should not end, after {len(data)} bytes, with {data[-80:]}"]
        return wrong

    # The commands, each with what the model says of it

    def _plan(self, name, command, pick=0):
        """A function that runs it, and the model afterwards. None if there is nothing to run it on."""
        model, run = self.models.get(name, Warehouse()), partial(self._run, name)
        other = NAMES[name == NAMES[0]]
        if command == "forget" and model.sessions:
            session = chosen(model.sessions, pick)
            return partial(run, "forget", "--session", session, "--yes"), model.forget(session)
        if command == "age":
            return partial(run, "forget", "--before", AGE_LIMIT, "--yes"), model.forget_the_old()
        if command == "mask":
            text = chosen(MASKABLE, pick)
            return partial(run, "forget", "--text", "--yes", stdin=text), model.mask(text)
        if command == "merge" and other in self.models and other not in self.interrupted:
            theirs = self.models[other]
            if model.can_tell_the_merge_with(theirs):
                return partial(run, "merge", self.root / other), model.merge(theirs)
        return {
            "question": (partial(run, "report", "daily_usage"), model.load(self._on_disk())),
            "sync": (partial(run, "sync"), model.load(self._on_disk())),
            "rebuild": (partial(run, "rebuild"), model),
        }.get(command)

    def _do(self, name, command, pick=0):
        if command == "merge" and name not in self.models:
            self._sync(name)
        if plan := self._plan(name, command, pick):
            run, self.models[name] = plan
            run()

    def _sync(self, name):
        self._do(name, "sync")
        self.interrupted.discard(name)

    def _run(self, name, *arguments, stdin=""):
        with self._touching_only(name), pytest.MonkeyPatch.context() as patch:
            patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
            return self.world.home.run(*arguments, "--warehouse", self.root / name)

    # The files

    def _write(self, script, size):
        start = self.written.get(script, 0)
        self.written[script] = min(start + size, len(script.data))
        (self.projects / script.path).parent.mkdir(parents=True, exist_ok=True)
        with (self.projects / script.path).open("ab") as log:
            log.write(script.data[start : start + size])

    def _on_disk(self):
        return {script: length for script, length in self.written.items() if script not in self.deleted}

    def _growing(self):
        return [script for script, length in self._on_disk().items() if length < len(script.data)]

    def _unborn(self, *, leads):
        return [
            script
            for script in SCRIPTS
            if script.is_lead == leads
            and script not in self.written
            and self.written.get(lead_of(script), 0) >= script.starts_after
        ]

    def _existing(self, name):
        return name if name in self.models else "desk"

    def _files(self, name, pattern):
        return sorted(path for path in (self.root / name).glob(pattern) if path.is_file())

    def _state(self, name):
        # Every question notes its time in `asked`, and takes the lock.
        files = {path: stat for path, stat in _listing(self.root / name).items() if Path(path).stem not in _ALWAYS_NEW}
        return self.models[name], name in self.interrupted, files


_ALWAYS_NEW = ("asked", "lock", ".lock")


def _listing(root, but=None):
    listing = {}
    for folder, folders, files in os.walk(root):
        folders[:] = [name for name in folders if Path(folder, name) != but]
        listing |= dict.fromkeys(os.path.join(folder, name) for name in folders)
        for path in (os.path.join(folder, name) for name in files):
            listing[path] = (stat := os.stat(path)).st_size, stat.st_mtime_ns
    return listing


def _readable(path):
    """A file's bytes, and its values if it is Parquet, which is compressed."""
    data = path.read_bytes()
    with suppress(pa.ArrowException, OSError):
        if path.suffix == ".parquet":
            data += str(pq.ParquetFile(pa.BufferReader(data)).read(use_threads=False).to_pydict()).encode()
    return data


@pytest.fixture
def world(home, monkeypatch):
    return World(home, monkeypatch)


def test_a_history_with_every_kind_of_step(world):
    """The random histories of one short run would leave some out."""
    machine = Machine(world)
    machine.start(size=3000)
    machine.late_subagent_or_teammate(pick=1, size=700)
    machine.new_session(pick=0, size=3333)
    machine.sync(name="laptop")
    machine.back_up(name="desk")
    machine.mask(name="desk", pick=0)
    machine.append(pick=0, size=1500)
    machine.late_subagent_or_teammate(pick=0, size=1500)
    machine.busy_hour(name="desk", pick=0)
    machine.delete_a_source(pick=0)
    machine.kill(name="desk", command="forget", pick=1, at=8)
    machine.merge(name="desk")
    machine.forget(name="desk", pick=0)
    machine.forget_by_age(name="laptop")
    machine.append(pick=1, size=9000)
    machine.merge(name="laptop")
    machine.change_the_resolve_sql(name="desk", command="sql")
    machine.question(name="desk")
    machine.damage(name="desk", harm="bit", pick=1, at=4321)
    machine.bring_back_a_backup(pick=0, is_gone=False)
    machine.rebuild(name="laptop")


def test_random_histories(world, capsys):
    is_long = "STEPS" in os.environ
    wanted, first_seed = int(os.environ.get("STEPS", 20)), int(os.environ.get("SEED", 0))
    options = settings(
        max_examples=4 if is_long else 1,
        stateful_step_count=min(wanted, 60),
        phases=[Phase.generate],  # A step takes too long for shrinking.
        verbosity=Verbosity.quiet,
    )
    if is_long:
        faulthandler.cancel_dump_traceback_later()
    failures, started = [], time.monotonic()
    for round_ in itertools.count():
        report = ""
        try:
            run_state_machine_as_test(seed(f"{first_seed}-{round_}")(lambda: Machine(world)), settings=options)
        except Exception:
            failures.append(report := "\n".join([traceback.format_exc(limit=-6), *world.steps, ""]))
        done = world.earlier_steps + len(world.steps)
        if is_long:
            with capsys.disabled():
                print(f"\n{report}{done:,} steps, {len(failures)} failures, {time.monotonic() - started:.0f} s", end="")
        if done >= wanted:
            break
    assert not failures, failures[0]
