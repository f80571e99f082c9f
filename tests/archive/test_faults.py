"""A failure at the Nth write, rename or delete, for every N."""

import errno
import itertools
import os
import shutil

import pytest

from builders import Log
from ccetl.archive.forgetting.sessions import Selection
from ccetl.archive.verify import verify
from ccetl.jobs.forget import forget
from ccetl.jobs.merge import merge
from ccetl.jobs.rebuild import rebuild
from ccetl.store.folder import WarehouseFolder
from ccetl.store.sync_log import read_sync_log
from faults import Killed, dying_at
from histories import chat, stored_files


def prompts(session):
    """It fills few tables. A sweep takes time by the square of their number, and treats them all alike."""
    log = Log(session)
    log.say("Count the pears")
    log.say("And the plums")
    return log


def lasting_state(warehouse):
    """Of all that a kill leaves in scratch, the next run looks only at whether there is a marker."""
    paths = [path for path in warehouse.root.rglob("*") if path.is_file()]
    kept = [path for path in paths if not path.is_relative_to(warehouse.scratch) and not path.name.startswith(".")]
    return frozenset((path, path.stat().st_size) for path in kept), any(path.name == "marker" for path in paths)


def fail_at_every_step(warehouse, job, *, is_quick=False):
    """Only quick jobs are also killed within the scratch folder, or while they write what can be derived again."""
    start = shutil.copytree(warehouse.root, warehouse.root.with_name("start"))
    old = stored_files(warehouse) if warehouse.generation_folders() else []
    known = verify(warehouse).problems if old else []
    job()
    new = stored_files(warehouse)
    seen = set()
    for step in itertools.count():
        shutil.rmtree(warehouse.root)
        shutil.copytree(start, warehouse.root)
        try:
            with dying_at(step, drafts=None if is_quick else warehouse.scratch, counts_derived=is_quick):
                job()
        except Killed:
            pass
        else:
            break
        if (state := lasting_state(warehouse)) in seen:
            continue
        seen.add(state)
        if warehouse.generation_folders():
            assert stored_files(warehouse) in (old, new), step
            assert verify(warehouse).problems in ([], known), step
        job()
        assert (stored_files(warehouse), len(warehouse.generation_folders())) == (new, 1), step
    assert step > 1
    return new


def test_the_first_load(home):
    home.write(chat())
    home.warehouse.make_folder()
    assert len(fail_at_every_step(home.warehouse, home.store, is_quick=True)) == 1


def test_a_load_that_compacts_and_then_cleans_up(home, monkeypatch):
    monkeypatch.setattr("ccetl.store.compaction.MIN_STRETCH_LENGTH", 2)
    monkeypatch.setattr("ccetl.store.compaction.GRACE_SECONDS", 0)
    log = prompts("s1")
    home.store(log)
    log.records.pop()
    home.write(log)
    assert len(fail_at_every_step(home.warehouse, lambda: (home.store(), home.store()), is_quick=True)) == 2
    assert len(home.warehouse.generation().marked_batches()) == 2


def test_merge(home):
    other = WarehouseFolder(home.root / "other")
    home.sync(prompts("here"))
    shutil.rmtree(home.projects)
    home.store(prompts("there"), warehouse=other)
    assert len(fail_at_every_step(home.warehouse, lambda: merge(home.warehouse, other, print))) == 2


def test_forget(home):
    home.sync(prompts("gone"), prompts("kept"))
    left = fail_at_every_step(home.warehouse, lambda: forget(home.warehouse, Selection("gone"), bool, print))
    assert [name for name, _, _ in left] == ["kept.jsonl"]


def test_a_rebuild_that_takes_in_a_backup_and_sets_a_stray_aside(home):
    backup = WarehouseFolder(home.root / "backup")
    home.store(prompts("there"), warehouse=backup)
    shutil.rmtree(home.projects)
    home.store(prompts("here"))
    (backup.root / "gen-0001/notes.txt").write_text("Mine")
    (backup.root / "gen-0001").rename(home.warehouse.root / "gen-0000")
    assert len(fail_at_every_step(home.warehouse, lambda: rebuild(home.warehouse, print))) == 2
    assert len(list(home.warehouse.set_aside.rglob("notes.txt"))) == 1


@pytest.mark.parametrize(
    ("failure", "code", "words", "outcome"),
    [
        (OSError(errno.ENOSPC, "write failed"), 1, "The disk is full", "failed"),
        (OSError(errno.EROFS, "write failed"), 1, "read-only", "failed"),
        (KeyboardInterrupt(), 130, "Interrupted", "interrupted"),
    ],
)
def test_a_failed_write_is_explained_and_recorded_and_loses_nothing(home, failure, code, words, outcome):
    def fail(descriptor):
        raise failure

    home.store(chat("s1"))
    home.write(chat("s2"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        assert words in home.run("sync", code=code).err
    home.store()
    assert [sync.outcome for sync in read_sync_log(home.warehouse)] == [outcome]
    assert home.column("select count(*) from stored.calls") == [4]
