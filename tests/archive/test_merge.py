import shutil

import pytest

from builders import jsonl
from ccetl.store.folder import WarehouseFolder
from ccetl.store.generation import Batch
from histories import chat, contents, stored_files


@pytest.fixture
def laptop(home):
    return WarehouseFolder(home.root / "laptop")


def load(home, warehouse, log, data=None):
    path = home.root / f"{warehouse.root.name}-logs/projects" / log.relative_path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(jsonl(log.records) if data is None else data)
    home.run("sync", path, "--source", warehouse.root.name, "--warehouse", warehouse.root)


def test_merging_is_incremental_in_both_directions_and_only_reads_the_other(home, laptop):
    log, both = chat("mobile"), chat("both")
    data = jsonl(log.records)
    for warehouse in (home.warehouse, laptop):
        load(home, warehouse, both)
    for end in (len(data) // 3, len(data) // 3 + 5, len(data)):
        load(home, laptop, log, data[:end])
        before = contents(laptop.root)
        home.run("merge", laptop.root)
        assert contents(laptop.root) == before
    home.run("merge", home.warehouse.root, "--warehouse", laptop.root)
    assert home.run("merge", laptop.root).out == "Nothing new.\n"
    assert stored_files(laptop) == stored_files(home.warehouse)
    assert home.rows("select source, count(*) from events group by 1 order by 1") == [("laptop", 8), ("warehouse", 4)]
    assert home.rows("select count(*), (select sum(records) from coverage_types) from usage") == [(4, 8)]


def test_a_rewrite_carries_over_and_sync_leaves_merged_files_alone(home, laptop):
    log = chat()
    home.run("sync", home.write(log), "--source", "laptop", "--warehouse", laptop.root)
    home.run("merge", laptop.root)
    log.records.pop()
    home.run("sync", home.write(log), "--source", "laptop", "--warehouse", laptop.root)
    home.run("merge", laptop.root)
    home.run("sync", home.write(chat("s1", version="2.1.201")), "--source", "desk")
    assert home.rows("select source, version, is_current from files order by all") == [
        ("desk", 1, True),
        ("laptop", 1, False),
        ("laptop", 2, True),
    ]


def test_forget_and_exclude_are_honoured(home, laptop):
    for log in (chat("gone"), chat("private", cwd="/work/diary"), chat("kept")):
        load(home, laptop, log)
    load(home, home.warehouse, chat("gone"))
    home.run("forget", "--session", "gone", "--yes")
    (home.warehouse.root / "config.toml").write_text('exclude = ["diary"]')
    assert "Skipped 2 files" in home.run("merge", laptop.root).out
    assert home.column("select session_id from sessions") == ["kept"]


def test_a_damaged_newer_or_absent_warehouse_is_refused(home, laptop):
    load(home, laptop, chat())
    part = laptop.generation().part("events", Batch(1, 1))
    part.write_bytes(part.read_bytes()[:20] + b"X" * 20 + part.read_bytes()[40:])
    assert part.name in home.run("merge", laptop.root, code=1).err
    (laptop.generation().root / "generation.json").write_text('{"format": 99}')
    assert "format 99" in home.run("merge", laptop.root, code=1).err
    assert "no warehouse" in home.run("merge", home.projects, code=1).err
    home.run("merge", home.warehouse.root, code=2)
    assert stored_files(home.warehouse) == []


def test_copies_of_a_warehouse_that_grew_apart_are_not_spliced(home, laptop):
    log = chat()
    home.store(log)
    shutil.copytree(home.warehouse.root, laptop.root)
    log.say("A long continuation on the laptop")
    home.run("sync", home.write(log), "--warehouse", laptop.root)
    log.records.pop()
    log.say("Another")
    home.store(log)
    assert "grown differently" in home.run("merge", laptop.root, code=1).err
    assert stored_files(home.warehouse) == [("s1.jsonl", 1, jsonl(log.records))]
