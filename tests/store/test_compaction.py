import threading

import duckdb

from builders import Log, jsonl
from ccetl.store.generation import Batch
from histories import stored_files


def sync_one_by_one(home, log, count):
    for _ in range(count):
        log.respond(f"m{len(log.records)}")
        home.store(log)


def test_small_batches_merge_by_themselves_and_go_only_when_it_is_safe(home, monkeypatch):
    log = Log()
    sync_one_by_one(home, log, 17)
    generation = home.warehouse.generation()
    assert generation.live_batches() == [(0, 0), (1, 16), (17, 17)]
    assert len(generation.marked_batches()) == 19

    monkeypatch.setattr("ccetl.store.compaction.GRACE_SECONDS", 0)
    merged = generation.part("events", Batch(1, 16))
    sound = merged.read_bytes()
    merged.write_bytes(sound[::-1])
    home.store()
    assert len(generation.batches_with_parts()) == 19

    merged.write_bytes(sound)
    home.store()
    assert sorted(generation.batches_with_parts()) == generation.marked_batches() == generation.live_batches()
    assert stored_files(home.warehouse) == [("s1.jsonl", 1, jsonl(log.records))]
    assert home.rows("select count(*), count(distinct message_id) from usage") == [(17, 17)]


def test_a_shell_that_queries_throughout_never_fails_and_never_gets_a_wrong_count(home, monkeypatch):
    for name, value in {"MIN_STRETCH_LENGTH": 3, "GRACE_SECONDS": 0}.items():
        monkeypatch.setattr(f"ccetl.store.compaction.{name}", value)
    log = Log()
    sync_one_by_one(home, log, 1)
    home.sync()
    writer = threading.Thread(target=sync_one_by_one, args=(home, log, 20))
    generation, counts = home.warehouse.generation(), []
    with duckdb.connect(home.warehouse.catalog, read_only=True) as shell:
        writer.start()
        while writer.is_alive():
            counts += shell.execute("select count(*), max(line_number) from stored.events").fetchall()
        assert shell.execute("select count(*) from stored.calls").fetchall() == [(21,)]
    assert len(set(counts)) > 3
    assert counts == sorted(counts)
    assert all(rows == last_line for rows, last_line in counts)
    assert Batch(1, 1) in generation.batches_with_parts()
    home.store()
    assert sorted(generation.batches_with_parts()) == generation.live_batches()
