"""Warehouses that come back from a backup or lie in a synced folder, long after their logs were deleted."""

import shutil
from contextlib import suppress
from random import Random

import pytest

from builders import jsonl
from ccetl.archive.verify import verify
from ccetl.base.errors import CcetlError
from ccetl.jobs.merge import merge
from ccetl.jobs.readiness import made_ready
from ccetl.jobs.rebuild import rebuild
from ccetl.jobs.sync import sync
from ccetl.jobs.writing import writing
from ccetl.store.folder import WarehouseFolder
from ccetl.store.generation import Batch
from histories import chat, contents, flip_a_bit, stored_files, wreck_the_text


class World:
    """Three batches, over which one log grows, and a backup of them. Only an empty log is left to sync."""

    def __init__(self, home):
        self.home, self.warehouse, self.root, self.said = home, home.warehouse, home.warehouse.root, []
        self.logs, self.growing = {}, chat("growing")
        for name in ("s1", "s2", "s3"):
            self.growing.say(f"After {name}")
            self.load(self.warehouse, chat(name), self.growing)
        self.backup = WarehouseFolder(shutil.copytree(self.root, home.root / "backup"))

    def load(self, warehouse, *logs):
        paths = [self.home.write(log) for log in logs]
        self.home.store(warehouse=warehouse)
        self.logs |= {path.name: jsonl(log.records) for path, log in zip(paths, logs, strict=True)}
        shutil.rmtree(paths[0].parent)

    def sync(self):
        (self.home.projects / "empty.jsonl").touch()
        return sync(self.warehouse, [self.home.projects], warn=self.said.append)

    def rebuild(self, **options):
        rebuild(self.warehouse, self.said.append, **options)

    def held(self):
        return {name: data for name, _, data in stored_files(self.warehouse) if data}

    def current(self):
        return self.warehouse.generation_folders()[-1]

    def bring_back_the_old_generation(self):
        shutil.copytree(self.backup.root / "gen-0001", self.root / "gen-0001", dirs_exist_ok=True)


@pytest.fixture
def world(home):
    return World(home)


def half_copied(world, pattern):
    world.rebuild()
    for path in world.current().glob(pattern):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    (world.root / "state.json").unlink()
    world.bring_back_the_old_generation()


def no_events_part(world):
    half_copied(world, "data/events/00000001-*")


def only_batch_zero(world):
    half_copied(world, "**/00000001-*")


def an_empty_generation(world):
    half_copied(world, "*")


def a_backup_beside_a_new_warehouse(world):
    shutil.rmtree(world.root)
    world.load(world.warehouse, chat("new"))
    world.rebuild()
    world.bring_back_the_old_generation()


def the_old_generation_grew_elsewhere(world):
    world.rebuild()
    world.growing.say("On the laptop")
    world.load(world.backup, world.growing)
    world.bring_back_the_old_generation()


def no_markers_and_no_state(world):
    shutil.rmtree(world.current() / "commits")
    (world.root / "state.json").unlink()


def no_last_marker_and_no_state(world):
    max((world.current() / "commits").glob("*[0-9]")).unlink()
    (world.root / "state.json").unlink()


def a_batch_in_set_aside(world):
    generation = world.warehouse.generation()
    last = generation.live_batches()[-1]
    generation.marker(last).unlink()
    (world.root / "state.json").unlink()
    for path in generation.paths_of([last]):
        (target := world.warehouse.set_aside / "1" / path.parent.name / path.name).parent.mkdir(parents=True)
        path.rename(target)


def a_conflicted_copy(world):
    laptop = WarehouseFolder(shutil.copytree(world.root, world.home.root / "laptop"))
    world.load(world.warehouse, chat("desk"))
    world.load(laptop, chat("laptop"))
    theirs = laptop.generation()
    for path in theirs.paths_of(theirs.live_batches()[-1:]):
        shutil.copy(path, (world.root / path.relative_to(laptop.root)).with_stem(f"{path.stem} (conflicted copy)"))


def rot_and_a_backup_in_set_aside(world):
    wreck_the_text(max(world.current().glob("data/events/*[0-9].parquet")))
    shutil.copytree(world.backup.root / "gen-0001", world.warehouse.set_aside / "gen-0001")


MISHAPS = [
    no_events_part,
    only_batch_zero,
    an_empty_generation,
    a_backup_beside_a_new_warehouse,
    the_old_generation_grew_elsewhere,
    no_markers_and_no_state,
    no_last_marker_and_no_state,
    a_batch_in_set_aside,
    a_conflicted_copy,
    rot_and_a_backup_in_set_aside,
]


@pytest.mark.parametrize("mishap", MISHAPS)
def test_verify_names_it_and_its_advice_brings_every_byte_back(world, mishap):
    mishap(world)
    verdict = verify(world.warehouse)
    assert verdict.problems
    assert verdict.advice.startswith("No byte of the logs is lost. Run `ccetl rebuild`")
    with suppress(CcetlError), writing(world.warehouse, print) as writer:
        writer.repair()  # As a sync would.
    world.rebuild()
    assert world.held() == world.logs
    assert len(stored_files(world.warehouse)) <= len(world.logs) + 1
    assert verify(world.warehouse).problems == []
    assert len(world.warehouse.generation_folders()) == 1
    assert len(world.warehouse.aside_folders()) == (mishap is rot_and_a_backup_in_set_aside)


@pytest.mark.parametrize("seed", range(2))
def test_no_run_of_mishaps_and_commands_deletes_the_only_copy(world, seed):
    random = Random(seed)
    random.choice(MISHAPS[:-1])(world)
    files = [path for path in sorted(world.root.glob("gen-*/**/0*")) if "resolved" not in path.parts]
    for path in random.sample(files, 3):
        random.choice([flip_a_bit, lambda path: path.unlink(), lambda path: path.write_bytes(b"")])(path)
    readable = [data for path, data in contents(world.root).items() if "events/" in path]
    for command in random.choices([world.sync, world.rebuild, lambda: merge(world.warehouse, world.backup, str)], k=2):
        with suppress(CcetlError):
            command()
    world.rebuild(accept_loss=True)
    assert verify(world.warehouse).problems == []
    left, held = set(contents(world.root).values()), world.held()
    for part in readable:
        assert part in left or all(any(line in data for data in held.values()) for line in lines_in(part))


def lines_in(part):
    from pyarrow import ArrowException, BufferReader
    from pyarrow.parquet import ParquetFile

    try:
        rows = ParquetFile(BufferReader(part), page_checksum_verification=True).read(["raw"])["raw"].to_pylist()
    except (ArrowException, OSError):
        return [] if len(part) == 0 else [part]
    return [line.encode() for line in rows]


def test_a_kept_generation_is_named_by_sync_status_and_queries(world):
    a_backup_beside_a_new_warehouse(world)
    before = contents(world.root / "gen-0001")
    world.sync()
    assert contents(world.root / "gen-0001") == before
    assert "gen-0001 is kept" in world.said[-1]
    assert "gen-0001 holds what gen-0002 lacks. Run `ccetl rebuild`" in world.home.run("status", code=1).err
    made_ready(world.warehouse, world.said.append)
    assert world.said[-1].startswith(f"No view reads {world.root / 'gen-0001'}.")
    assert "gen-0001" in world.home.run("restore", "back").err


def test_an_older_copy_of_what_is_held_goes_but_not_while_the_current_one_is_unsound(world):
    world.growing.say("More")
    world.load(world.warehouse, world.growing)
    world.rebuild()
    world.bring_back_the_old_generation()
    flip_a_bit(part := world.current() / "data/calls/00000001-00000001.parquet")
    world.sync()
    assert len(world.warehouse.generation_folders()) == 2
    flip_a_bit(part)
    world.sync()
    assert len(world.warehouse.generation_folders()) == 1


def test_a_copy_that_lacks_its_last_batches_knows_it_without_the_state(world):
    only_batch_zero(world)
    assert "ccetl verify" in world.home.run("sql", "from usage", code=1).err


def test_a_lost_batch_needs_consent_unless_its_very_parent_is_there(world):
    only_batch_zero(world)
    shutil.rmtree(world.root / "gen-0001")
    world.load(other := WarehouseFolder(world.home.root / "other"), chat("other"))
    shutil.copytree(other.root / "gen-0001", world.root / "gen-0001")
    assert "Bytes of the logs are lost" in verify(world.warehouse).advice
    with pytest.raises(CcetlError, match="--accept-loss"):
        world.rebuild()
    assert "is missing, marker and parts" in world.said[-1]


def test_a_query_adopts_the_parts_of_a_lost_last_marker_and_status_speaks_first(world):
    no_last_marker_and_no_state(world)
    assert "00000003-00000003 has parts" in world.home.run("status", code=1).err
    assert world.home.run("sql", "select count(*) from usage", "--format", "csv").out.split()[-1] == "8"
    assert (world.held(), world.warehouse.aside_folders()) == (world.logs, [])


def test_an_adopted_rewrite_becomes_the_current_version(world):
    world.growing.records.pop(0)
    world.load(world.warehouse, world.growing)
    no_last_marker_and_no_state(world)
    world.sync()
    versions = [file for file in world.warehouse.generation().cursors().values() if file.name == "growing.jsonl"]
    assert sorted((file.version, file.is_current) for file in versions) == [(1, False), (2, True)]


def test_a_log_that_grew_differently_in_two_copies_is_kept_both_ways(world):
    ends = []
    for warehouse, words in ((world.warehouse, "At the desk, at some length"), (world.backup, "On the train")):
        world.growing.say(words)
        world.load(warehouse, world.growing)
        ends.append(jsonl(world.growing.records))
        world.growing.records.pop()
    world.rebuild()
    world.bring_back_the_old_generation()
    world.rebuild()
    assert sorted(data for name, _, data in stored_files(world.warehouse) if name == "growing.jsonl") == sorted(ends)


def test_what_cannot_be_accounted_for_is_set_aside_and_a_named_copy_is_left_alone(world):
    odd = {"data/events/00000003-00000003 (1).parquet": b"not Parquet", "notes.txt": b"mine"}
    for name, data in (odd | {"data/.DS_Store": b"Finder"}).items():
        (world.current() / name).write_bytes(data)
    named = contents(shutil.copytree(world.backup.root / "gen-0001", world.root / "gen-0001.bak"))
    assert "(1).parquet" in world.home.run("status", code=1).err
    world.rebuild()
    world.rebuild()
    assert [contents(folder) for folder in world.warehouse.aside_folders()] == [odd]
    assert contents(world.root / "gen-0001.bak") == named
    assert verify(world.warehouse).problems == []


def test_a_backup_that_is_linked_in_is_read_and_not_touched(world, symlinks):
    flip_a_bit(max(world.current().glob("data/events/*")))
    (world.backup.root / "gen-0001/notes.txt").write_text("Mine")
    before = contents(world.backup.root)
    world.warehouse.set_aside.mkdir()
    (world.warehouse.set_aside / "backup").symlink_to(world.backup.root / "gen-0001")
    world.rebuild()
    assert (world.held(), contents(world.backup.root)) == (world.logs, before)


def test_another_machines_batch_is_not_deleted_as_one_that_was_merged(world, monkeypatch):
    laptop = WarehouseFolder(shutil.copytree(world.root, world.home.root / "laptop"))
    world.load(laptop, chat("laptop"))
    monkeypatch.setattr("ccetl.store.compaction.MIN_STRETCH_LENGTH", 4)
    world.load(world.warehouse, chat("desk"))
    world.sync()
    for path in laptop.generation().paths_of([Batch(4, 4)]):
        shutil.copy(path, world.root / path.relative_to(laptop.root))
    monkeypatch.setattr("ccetl.store.compaction.GRACE_SECONDS", 0)
    world.sync()
    assert "Run `ccetl rebuild`" in world.said[0]
    world.rebuild()
    assert world.held() == world.logs
