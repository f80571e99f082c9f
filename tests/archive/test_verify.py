import shutil

import duckdb
import pytest

from builders import Log
from ccetl.store.generation import Batch
from histories import chat, contents, flip_a_bit, stored_files, wreck_the_text

BATCH = Batch(2, 2)


@pytest.fixture
def generation(home):
    """One log, loaded in three batches of one response each."""
    log = Log()
    for number in range(3):
        log.respond(f"m{number}")
        home.store(log)
    assert "Sound" in home.run("verify").out
    return home.warehouse.generation()


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda generation: generation.marker(BATCH).unlink(), "marker of batch 00000002-00000002 is missing"),
        (lambda generation: generation.marker(Batch(3, 3)).unlink(), "marker of batch 00000003-00000003 is missing"),
        (lambda generation: generation.marker(BATCH).write_bytes(b""), "00000002-00000002 is unreadable"),
        (lambda generation: generation.part("calls", BATCH).unlink(), "00000002-00000002.parquet is missing"),
        (lambda generation: flip_a_bit(generation.part("texts", BATCH)), "has been altered"),
    ],
)
def test_rebuild_mends_what_is_only_derived(home, generation, damage, words):
    damage(generation)
    printed = home.run("verify", code=1).out
    assert words in printed
    assert "No byte of the logs is lost" in printed
    home.run("rebuild")
    home.run("verify")
    assert home.column("select count(*) from stored.calls") == [3]
    assert home.sync().bytes == 0


def test_a_lost_marker_stops_queries_until_a_sync_mends_it_and_nothing_is_deleted(home, generation):
    generation.marker(BATCH).unlink()
    generation.parity(BATCH).unlink()
    before = contents(generation.root)
    assert "ccetl verify" in home.run("sql", "from usage", code=1).err
    home.write(chat("new"))
    assert "is being rebuilt" in home.run("sync").err
    assert home.column("select count(*) from usage group by session_id order by session_id") == [2, 3]
    assert [contents(folder) for folder in home.warehouse.aside_folders()] == [before]
    home.run("verify")


def test_a_lost_batch_fails_the_sync_that_finds_it_and_keeps_no_new_log_out(home, generation):
    for path in generation.paths_of([BATCH]):
        path.unlink()
    shutil.rmtree(home.projects)
    home.write(chat("new"))
    assert "is missing, marker and parts" in home.run("sync", code=1).err
    assert "new" in home.loaded_sessions()


@pytest.mark.parametrize("damage", [wreck_the_text, lambda path: path.unlink()])
def test_lost_bytes_are_named_and_rebuild_needs_consent(home, generation, damage):
    damage(generation.part("events", BATCH))
    generation.parity(BATCH).unlink(missing_ok=True)
    assert "No byte of the logs is lost" in home.run("verify", code=1).out
    home.projects.rename(away := home.root / "away")
    printed = home.run("verify", code=1).out
    assert "s1.jsonl" in printed
    assert "--accept-loss" in printed
    damaged = contents(generation.root)
    assert "of the session s1" in home.run("rebuild", code=1).err
    assert "s1.jsonl" in home.run("restore", "back", code=1).err
    home.run("rebuild", "--accept-loss")
    assert home.column("select distinct message_id from stored.calls order by 1") == ["m0", "m2"]
    assert [contents(folder) for folder in home.warehouse.set_aside.iterdir()] == [damaged]
    away.rename(home.projects)
    home.sync()
    home.run("verify")
    assert home.column("select count(*) from usage") == [3]


def test_a_newer_format_is_refused_untouched(home, generation):
    (generation.root / "generation.json").write_text('{"format": 99}')
    before = contents(home.warehouse.root)
    for command in (["sync"], ["rebuild"], ["verify"], ["sql", "from usage"], ["forget", "--session", "s1", "--yes"]):
        assert "format 99" in home.run(*command, code=1).err
    assert contents(home.warehouse.root) == before


def test_a_sync_that_loads_notices_a_lost_part_and_mends_it_from_the_live_log(home, generation):
    before = stored_files(home.warehouse)
    generation.part("events", BATCH).unlink()
    generation.parity(BATCH).unlink()
    home.write(Log("s2"))
    assert "00000002-00000002.parquet is missing, so the warehouse is being rebuilt" in home.run("sync").err
    assert stored_files(home.warehouse)[:1] == before


def test_a_query_or_an_export_that_meets_a_damaged_part_names_it_and_the_way_on(home, generation):
    home.run("sql", "select count(*) from usage")
    part = generation.part("events", BATCH)
    sound, advice = part.read_bytes(), f"{part} has been altered. Run `ccetl rebuild`"
    part.write_bytes(sound.replace(b"parquet-cpp", b"parquet-cpq"))  # DuckDB reads this without complaint.
    assert advice in home.run("sql", "select raw from events", code=1).err
    assert advice in home.run("export", "out", code=1).err
    for damaged in (sound[: len(sound) // 2], b"", sound[:4] + b"\xff" * 900 + sound[904:]):
        part.write_bytes(damaged)
        assert advice in home.run("sql", "from stored.events", code=1).err


@pytest.mark.parametrize("share", [0, 0.5])
def test_a_cut_catalog_is_reported_and_replaced_and_what_is_left_of_it_is_kept(home, share):
    home.sync(chat())
    catalog = home.warehouse.catalog
    catalog.write_bytes(left := catalog.read_bytes()[: int(catalog.stat().st_size * share) // 2])
    assert "ccetl.duckdb is damaged" in home.run("status", code=1).err
    home.run("sync")
    duckdb.connect(catalog).close()
    assert [contents(folder) for folder in home.warehouse.aside_folders()] == [{"ccetl.duckdb": left}] * bool(left)
