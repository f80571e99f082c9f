"""Checks that nothing trips in the ordinary course. Each test here fails without its own."""

import errno
import os
import shutil
from random import Random
from types import SimpleNamespace

import pytest

from builders import jsonl
from ccetl.base.errors import DamageError
from ccetl.formats.rows import Blob, Rows
from ccetl.ingest.load.plan import Planner
from ccetl.jobs.rebuild import rebuild
from ccetl.store import disk, parts
from ccetl.store.compaction import compact, small_stretches
from ccetl.store.generation import Batch
from histories import chat, stored_files, wreck_the_text

posix_only = pytest.mark.skipif(os.name != "posix", reason="Only there can a folder be flushed.")


@pytest.mark.parametrize("change", ["rewritten", "cut"])
def test_a_log_that_changes_between_the_plan_and_the_read_is_not_spliced(home, monkeypatch, change):
    log, plan = chat(), Planner.plan
    first = home.write(log).read_bytes()
    home.store()
    log.say("More")
    path = home.write(log)
    second = path.read_bytes().replace(b"pears", b"plums") if change == "rewritten" else path.read_bytes()[:-9]

    def then_change(*arguments):
        planned = plan(*arguments)
        path.write_bytes(second)
        return planned

    with monkeypatch.context() as patch:
        patch.setattr(Planner, "plan", then_change)
        home.store()
    assert [data for _, _, data in stored_files(home.warehouse)] == [first]
    home.store()
    assert stored_files(home.warehouse)[-1][2] == second


def test_a_replay_that_drops_a_line_is_never_switched_to(home, monkeypatch):
    home.store(log := chat())
    stage = parts.stage

    def dropping(rows, *rest):
        del rows.events[-1:]
        return stage(rows, *rest)

    monkeypatch.setattr(parts, "stage", dropping)
    with pytest.raises(DamageError, match="break off"):
        rebuild(home.warehouse, print, accept_loss=True)
    assert home.warehouse.generation().root.name == "gen-0001"
    assert stored_files(home.warehouse) == [("s1.jsonl", 1, jsonl(log.records))]


def test_bytes_that_read_well_and_are_wrong_fail_the_files_checksum(home):
    home.store(log := chat())
    generation = home.warehouse.generation()
    (group,) = parts.row_groups(path := generation.part("events", Batch(1, 1)))
    with parts.part_writer(path, "events") as writer:
        writer.write_table(group.set_column(group.column_names.index("line_end"), "line_end", [[b" "] * 4]))
    assert "do not match their checksum" in home.run("restore", "back", code=1).err
    assert not (home.root / "back/projects" / log.relative_path).exists()


def test_a_flipped_bit_that_still_decompresses_is_never_read(tmp_path):
    staged = parts.stage(Rows(blobs=[Blob(1, 0, Random(0).randbytes(9000))]), [], tmp_path)
    data = bytearray((part := staged.folder / "blobs.parquet").read_bytes())
    data[5000] ^= 1
    part.write_bytes(data)
    with pytest.raises(DamageError, match="checksum"):
        list(parts.row_groups(part))


def test_an_altered_part_is_not_merged_into_a_sound_looking_one(home, monkeypatch):
    monkeypatch.setattr("ccetl.store.compaction.MIN_STRETCH_LENGTH", 2)
    home.store(chat("s1"))
    home.store(chat("s2"))
    generation = home.warehouse.generation()
    # No checksum of Parquet's own covers its footer, which ends with the writer's name.
    part = generation.part("texts", Batch(1, 1))
    part.write_bytes(part.read_bytes().replace(b"parquet-cpp", b"parquet-cpq"))
    with pytest.raises(DamageError, match="has been altered"):
        compact(generation, list(small_stretches(generation)), home.warehouse.scratch)
    assert generation.live_batches() == [(0, 0), (1, 1), (2, 2)]


def test_workers_replay_what_one_process_would_and_report_damage(home, monkeypatch):
    home.store(*map(chat, "abcd"))
    before = stored_files(home.warehouse)
    monkeypatch.setattr("ccetl.ingest.load.workers.IN_PROCESS_BYTES", 0)
    monkeypatch.setattr("ccetl.archive.replay.workers_for", lambda files, size: 2)
    home.store(chat("e"))
    shutil.rmtree(home.projects)
    wreck_the_text(home.warehouse.generation().part("events", Batch(2, 2)))
    said = []
    rebuild(home.warehouse, said.append, accept_loss=True)
    assert "e.jsonl" in said[0]
    assert (stored_files(home.warehouse), len(home.warehouse.generation().live_batches())) == (before, 3)


class Medium:
    """What a power cut would leave: each file's bytes and each folder's names, as they were when last made to last."""

    def __init__(self, monkeypatch, platform):
        import fcntl

        self._lasting, self._in_drive = {}, {}
        self._target = self._in_drive if platform == "darwin" else self._lasting
        monkeypatch.setattr(disk, "sys", SimpleNamespace(platform=platform))
        monkeypatch.setattr(os, "fsync", self._fsync)
        monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
        monkeypatch.setattr(fcntl, "fcntl", lambda descriptor, request: self._lasting.update(self._in_drive))

    def _fsync(self, descriptor):
        try:
            self._target[os.fstat(descriptor).st_ino] = os.listdir(descriptor)
        except NotADirectoryError:
            self._target[os.fstat(descriptor).st_ino] = os.pread(descriptor, 1 << 20, 0)

    def lacks(self, paths, under):
        """The files whose bytes, or whose way down from a folder, would not be there."""

        def has_name(path):
            return path == under or (
                path.name in self._lasting.get(path.parent.stat().st_ino, ()) and has_name(path.parent)
            )

        return [
            path for path in paths if self._lasting.get(path.stat().st_ino) != path.read_bytes() or not has_name(path)
        ]


@posix_only
@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_a_power_cut_finds_what_each_marker_switch_and_deletion_relies_on(home, monkeypatch, platform):
    medium, steps, root = Medium(monkeypatch, platform), [], home.warehouse.root
    rename, delete = disk.rename, disk.delete

    def committed(folder):
        return [path for path in folder.rglob("*") if path.is_file() and "resolved" not in path.parts]

    def checked_rename(source, target):
        if target.parent.name == "commits":
            folder = target.parents[1]
            steps.append("marker")
            assert medium.lacks(folder.glob(f"data/*/{target.name}.parquet"), folder / "data") == []
            assert medium.lacks([source], source) == []
        elif target.name.startswith("gen-"):
            steps.append("switch")
            assert medium.lacks(committed(source), source) == []
        elif source.name.startswith("gen-"):
            steps.append("old generation")
            assert medium.lacks(committed(home.warehouse.generation().root), root) == []
        rename(source, target)

    def checked_delete(path):
        if path.parent.name == "events":
            steps.append("merged batch")
            generation = home.warehouse.generation()
            assert medium.lacks(generation.paths_of(generation.live_batches()), root) == []
        delete(path)

    monkeypatch.setattr(disk, "rename", checked_rename)
    monkeypatch.setattr(disk, "delete", checked_delete)
    monkeypatch.setattr("ccetl.store.compaction.MIN_STRETCH_LENGTH", 2)
    monkeypatch.setattr("ccetl.store.compaction.GRACE_SECONDS", 0)
    home.store(chat("s1"))
    home.store(chat("s2"))
    home.store()
    rebuild(home.warehouse, print)
    assert set(steps) == {"marker", "switch", "old generation", "merged batch"}


@posix_only
def test_a_share_with_no_full_flush_is_written_to_and_a_failed_one_stops_the_work(tmp_path, monkeypatch):
    import fcntl

    def failing(descriptor, request):
        raise OSError(codes.pop(), "refused")

    codes = [errno.EIO, errno.ENOTSUP]
    monkeypatch.setattr(disk, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", failing)
    disk.barrier(tmp_path)
    with pytest.raises(OSError, match="refused"):
        disk.barrier(tmp_path)
