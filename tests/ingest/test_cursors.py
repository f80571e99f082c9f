import os
import random
import subprocess
import sys

from builders import Log, jsonl
from ccetl.jobs.sync import sync
from ccetl.store.folder import WarehouseFolder
from histories import chat, contents, stored_files

FILES = "select version, is_current, bytes_loaded, bytes_pending from files order by version"
CURSOR = 'select "offset", size - "offset" from stored.files order by revision desc limit 1'


def test_only_new_bytes_are_read_and_an_unfinished_line_waits(home):
    log = chat()
    data, first = jsonl(log.records), len(jsonl(log.records[:1]))
    seen = []
    for end in (data.index("梨".encode()) + 1, first - 1, first + 9, len(data)):
        home.write(log, data[:end])
        seen.append((home.sync().bytes, *home.rows(CURSOR)[0]))
    cut = seen[0][0]
    assert seen == [
        (cut, 0, cut),
        (first - 1 - cut, first - 1, 0),
        (10, first, 9),
        (len(data) - first - 9, len(data), 0),
    ]
    assert home.rows(FILES) == [(1, True, len(data), 0)]
    assert home.rows("select line_number, byte_offset, status from events order by 1") == [
        (number + 1, len(jsonl(log.records[:number])), "ok") for number in range(4)
    ]


def test_a_file_that_shrank_or_was_edited_in_place_starts_a_new_version(home):
    log = Log()
    for text in ("x" * 9000, "middle", "y" * 9000):
        log.say(text)
    path = home.write(log)
    size = path.stat().st_size
    home.store()
    os.utime(path, (5, 5))
    assert home.sync().bytes == 0
    path.write_bytes(path.read_bytes().replace(b"middle", b"MIDDLE"))
    home.store()
    log.records.pop()
    home.store(log)
    assert home.rows(FILES) == [(1, False, size, 0), (2, False, size, 0), (3, True, len(jsonl(log.records)), 0)]
    assert home.rows("select count(*), (select sum(records) from coverage_types) from messages") == [(3, 2)]


def test_a_moved_session_is_followed_with_its_side_files(home):
    log = chat()
    agent = log.subagent("a1", agentType="Plan")
    agent.say("Plan it")
    home.store(log, agent)
    (home.projects / "-work-orchard").rename(home.projects / "-work-cellar")
    assert home.sync().bytes == 0
    assert home.rows("select count(*), bool_and(path like '%/-work-cellar/%') from files") == [(3, True)]


def test_a_changed_side_file_is_stored_whole_and_the_latest_counts(home):
    agent = chat().subagent("a1", description="First")
    agent.say("Go")
    home.store(agent)
    agent.meta = {"description": "Second"}
    home.store(agent)
    assert home.rows("select description, (select count(*) from files) from subagents") == [("Second", 3)]


def test_a_file_that_vanishes_in_mid_sync_is_passed_over(home):
    gone = home.write(chat("gone"))
    home.write(chat("kept"))
    summary = sync(home.warehouse, [home.projects], on_progress=lambda done, total: gone.unlink(missing_ok=True))
    assert (summary.files, summary.errors) == (1, [])


def test_workers_store_what_one_process_would(home, monkeypatch):
    monkeypatch.setattr("ccetl.ingest.load.workers.IN_PROCESS_BYTES", 0)
    monkeypatch.setattr("ccetl.ingest.load.workers.BATCH_BYTES", 3000)
    for number in range(6):
        home.write(chat(f"s{number}"))
    alone = WarehouseFolder(home.root / "alone")
    assert sync(home.warehouse, [home.projects], jobs=2) == sync(alone, [home.projects], jobs=1)
    assert stored_files(home.warehouse) == stored_files(alone)


def test_an_idle_sync_imports_neither_pyarrow_nor_duckdb(home):
    home.write(chat())
    home.run("sync", home.projects)
    command = [sys.executable, "-X", "importtime", "-m", "ccetl", "sync", home.projects]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in finished.stderr.splitlines()}
    assert "orjson" in imported
    assert imported.isdisjoint({"pyarrow", "duckdb", "rich.console"})


def test_a_second_sync_waits_its_turn(home):
    home.store(chat("s1"))
    home.write(chat("s2"))
    with home.warehouse.lock(print):
        second = home.spawn("sync")
        assert "Waiting" in second.stderr.readline()
        assert len(stored_files(home.warehouse)) == 1
    second.communicate(timeout=60)
    assert (second.returncode, len(stored_files(home.warehouse))) == (0, 2)


def random_history(home, seed, versions):
    """Changes three files of its own, and yields whenever a sync is due.

    `versions` is the model: each file is a list of the versions that a sync has seen, and a version only ever grows.
    """
    chance = random.Random(seed)
    logs = {f"{letter}{seed}": chat(f"{letter}{seed}") for letter in "abc"}
    paths = {name: home.write(log) for name, log in logs.items()}
    versions |= {name: [path.read_bytes()] for name, path in paths.items()}
    yield
    for step in range(14):
        name = chance.choice(sorted(paths))
        log, path = logs[name], paths[name]
        action = chance.choice(["append", "append", "append", "cut", "rewrite", "move", "delete"])
        data = versions[name][-1]
        if action == "append":
            log.respond(f"{name}-{step}", output=step, uuid=f"{name}-{step}")
            whole = jsonl(log.records)
            data = whole[: chance.choice([len(whole), len(whole) - 1, chance.randrange(len(data), len(whole))])]
        elif action == "cut":
            data = data[: chance.randrange(1, len(data) + 1)]
        elif action == "rewrite":
            log.records = log.records[1:] or log.records
            data = jsonl(log.records)
        elif action == "move":
            paths[name] = home.projects / f"-moved-{seed}-{step}" / path.name
            paths[name].parent.mkdir()
            path.rename(paths[name])
        elif len(paths) > 1:
            paths.pop(name).unlink()
        if data != versions[name][-1]:
            path.write_bytes(data)
            versions[name][-1:] = [data] if data.startswith(versions[name][-1]) else [versions[name][-1], data]
        yield


def test_random_file_histories_equal_one_load_of_every_version(home):
    versions = {}
    for _ in zip(*(random_history(home, seed, versions) for seed in range(4)), strict=True):
        home.store()

    expected = [(f"{name}.jsonl", number, data) for name in versions for number, data in enumerate(versions[name], 1)]
    assert stored_files(home.warehouse) == sorted(expected)
    home.run("restore", "back", "--all-versions")
    assert sorted(contents(home.root / "back").values()) == sorted(data for _, _, data in expected)
    query = "select message_id, session_id, output_tokens from usage order by all"
    incremental = home.rows(query)
    home.warehouse = WarehouseFolder(home.root / "full")
    sync(home.warehouse, [home.root / "back"])
    assert home.rows(query) == incremental


def test_a_side_file_that_began_like_a_log_is_stored_whole_in_the_end(home):
    path = home.write(chat()).with_suffix("") / "subagents/notes.jsonl"
    path.parent.mkdir(parents=True)
    for data in (b'{"step":', b'{"step":1}\n'):
        path.write_bytes(data)
        home.store()
    assert ("notes.jsonl", 2, b'{"step":1}\n') in stored_files(home.warehouse)


def test_an_equal_side_file_of_another_session_is_no_move(home):
    for session in ("a", "b"):
        path = home.write(chat(session)).with_suffix("") / "tool-results/out.txt"
        path.parent.mkdir(parents=True)
        path.write_text("same")
        home.store()
        path.unlink()
    assert home.column("select session_id from files where kind = 'side_file' order by 1") == ["a", "b"]
