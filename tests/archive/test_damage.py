"""A disk that flips a bit, loses a sector or fills up."""

import errno
import re
import shutil
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path
from random import Random

import pytest

from builders import Log, jsonl
from ccetl.jobs.writing import writing
from ccetl.store.folder import WarehouseFolder
from ccetl.store.generation import Batch
from histories import chat, contents, stored_files, wreck_the_text

FIRST = Batch(1, 1)
on_posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit or signal.")


def garble_a_sector(path, place):
    data = bytearray(path.read_bytes())
    start = int(place * (len(data) - 1))
    data[start : start + 4096] = bytes(byte ^ 0x55 for byte in data[start : start + 4096])
    path.write_bytes(data)


def test_a_lost_sector_anywhere_in_a_batch_is_mended_in_place(home):
    long = Log("long")
    long.say(Random(0).randbytes(20_000).hex())
    home.store(chat(), long)
    generation = home.warehouse.generation()
    before = contents(generation.root)
    for path in generation.paths_of(generation.live_batches()):
        for place in (0, 0.5, 0.97):
            garble_a_sector(path, place)
            said = []
            with writing(home.warehouse, said.append) as writer:
                writer.repair()
            assert contents(generation.root) == before, (path, place)
            assert [words.partition(", and has been mended")[0] for words in said] == [f"{path} was damaged"]


def test_rebuild_needs_no_consent_after_a_lost_sector_in_every_file(home):
    home.sync(*map(chat, "abc"))
    shutil.rmtree(home.projects)
    before, facts, generation = stored_files(home.warehouse), home.warehouse.facts(), home.warehouse.generation()
    garble_a_sector(generation.part("events", FIRST), 0.9)
    assert "No byte of the logs is lost" in home.run("verify", code=1).out
    assert "Run `ccetl rebuild` to mend it" in home.run("sql", "select raw from events", code=1).err
    for pattern in (
        "ccetl.duckdb",
        "runs.jsonl",
        "state.json",
        "warehouse.json",
        "*/generation.json",
        "*/resolved/**/*",
    ):
        for path in filter(Path.is_file, home.warehouse.root.glob(pattern)):
            garble_a_sector(path, 0)
    assert "mended from its parity" in home.run("rebuild").err
    assert (stored_files(home.warehouse), home.warehouse.facts()) == (before, facts)
    assert [list(contents(folder)) for folder in home.warehouse.aside_folders()] == [["ccetl.duckdb"]]
    home.run("verify")


def test_the_parity_of_another_batch_restores_nothing_over_a_sound_one(home):
    home.store(chat("ours"))
    generation = home.warehouse.generation()
    before = contents(generation.root)
    home.warehouse, ours = WarehouseFolder(home.root / "other"), home.warehouse
    home.store(chat("theirs"))
    shutil.copy(home.warehouse.generation().parity(FIRST), generation.parity(FIRST))
    assert "is missing or altered" in home.run("verify", "--warehouse", ours.root, code=1).out
    with writing(ours, print) as writer:
        writer.repair()
    assert contents(generation.root) == before


def test_forget_leaves_no_parity_of_what_it_removed(home):
    home.sync(chat("gone"), chat("kept"))
    old = home.warehouse.generation().parity(FIRST).read_bytes()
    home.run("forget", "--session", "gone", "--yes")
    assert old not in contents(home.warehouse.root).values()
    assert sorted({path.parts[-3] for path in home.warehouse.root.rglob("parity/*")}) == ["gen-0002"]


def test_worse_damage_spares_the_other_batches_and_the_files_that_the_client_still_has(home):
    home.store(*map(chat, "ab"))
    home.store(chat("c"))
    before = stored_files(home.warehouse)
    wreck_the_text(home.warehouse.generation().part("events", FIRST))
    for name in "bc":
        next(home.projects.rglob(f"{name}.jsonl")).unlink()
    said = home.run("rebuild", "--accept-loss").err
    assert stored_files(home.warehouse) == [before[0], before[2]]
    assert re.findall(r"of the session (\w+)", said) == ["b"]


def test_damage_in_an_older_format_keeps_out_neither_new_logs_nor_answers(home):
    shutil.unpack_archive(Path(__file__).parent / "formats/2.zip", home.root)
    old = home.warehouse.generation()
    wreck_the_text(max(old.root.glob("data/events/*.parquet"), key=lambda path: path.stat().st_size))
    home.write(chat("new"))
    assert "Answers lack that much" in home.run("sync", home.projects, code=1).err
    printed = home.run("sql", "select count(*) as n from usage where session_id = 'new'", "--format", "csv")
    assert (printed.out, f"No view reads {old.root}" in printed.err) == ("n\n2\n", True)
    assert "has lost bytes" in home.run("verify", code=1).out


@pytest.mark.parametrize(
    ("batch", "sound", "flipped"),
    [
        (FIRST, b'"old",1,', b'"old",3,'),
        (Batch(0, 0), b'"calls":', b'"calls";'),
    ],
)
def test_a_garbled_marker_is_not_trusted_and_keeps_no_new_log_out(home, batch, sound, flipped):
    home.store(chat("old"))
    marker = home.warehouse.generation().marker(batch)
    marker.write_bytes(marker.read_bytes().replace(sound, flipped))
    home.warehouse.generation().parity(batch).unlink()
    assert "No byte of the logs is lost" in home.run("verify", code=1).out
    home.write(chat("new"))
    assert "is being rebuilt" in home.run("sync").err
    assert [(name, version) for name, version, _ in stored_files(home.warehouse)] == [
        ("new.jsonl", 1),
        ("old.jsonl", 1),
    ]


def test_a_garbled_list_of_the_forgotten_keeps_no_new_log_out_and_lets_nothing_back(home):
    home.store(chat("old"), chat("gone"))
    home.run("forget", "--session", "gone", "--yes")
    first, spare = (home.warehouse.generation().root / name for name in ("generation.json", "generation.spare.json"))
    sound = first.read_bytes()
    for path in (first, spare):
        path.write_bytes(sound.replace(b":", b";"))
        home.store(chat(path.stem))
        assert path.read_bytes() == sound
    first.write_bytes(sound.replace(b"gone", b"gona"))  # One flipped bit, which leaves the JSON valid.
    home.store(chat("new"))
    assert home.loaded_sessions() == ["generation", "generation.spare", "new", "old"]


def test_no_answer_comes_from_a_part_with_a_flipped_bit(home):
    home.sync(chat())
    part = home.warehouse.generation().part("texts", FIRST)
    part.write_bytes(part.read_bytes().replace(b"Twelve", b"Twelwe"))
    for command in (["show", "s1"], ["search", "twel"]):
        assert f"{part} has been altered" in home.run(*command, code=1).err
    home.run("report", "daily_usage")


def test_an_edit_in_the_middle_of_a_growing_log_is_stored(home):
    log = Log()
    for number in range(80):
        log.say(f"Question {number:02}")
    home.store(log)
    log.records[40]["message"]["content"] = "Question **"
    log.say("One more")
    home.store(log)
    assert stored_files(home.warehouse)[-1] == ("s1.jsonl", 2, jsonl(log.records))


@on_posix
def test_with_no_room_a_question_answers_from_the_last_commit_and_nothing_is_left_behind(home):
    import resource

    home.sync(chat("old"))
    home.store(chat("new"))

    def cramped(*arguments):
        command = [sys.executable, "-B", "-m", "ccetl", *arguments]  # Python would save its bytecode cut short.
        limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (600, 600))
        return subprocess.run(command, capture_output=True, text=True, preexec_fn=limit)

    asked = cramped("sql", "select session_id from sessions", "--format", "csv")
    assert (asked.returncode, asked.stdout) == (0, "session_id\nold\n")
    assert f"File too large: {home.warehouse.root}" in asked.stderr
    assert "{" not in asked.stderr
    assert f"File too large: {home.warehouse.root}" in cramped("rebuild").stderr
    assert not home.warehouse.scratch.exists()


@pytest.mark.parametrize("command", [["rebuild"], ["forget", "--session", "other", "--yes"]])
def test_with_no_room_for_its_cache_a_new_generation_does_not_replace_the_old(home, monkeypatch, command):
    home.sync(chat("old"), chat("other"))

    def fill_up(*arguments):
        raise OSError(errno.ENOSPC, "")

    monkeypatch.setattr("ccetl.store.cache.Cache.add", fill_up)
    home.run(*command, code=1)
    assert home.run("sql", "select count(*) as n from sessions", "--format", "csv").out == "n\n2\n"


@on_posix
def test_a_page_that_cannot_be_written_leaves_the_earlier_one(home):
    import resource

    home.store(chat())
    (page := home.root / "page.html").write_text("Earlier")
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (100_000, 100_000))
    failed = subprocess.run([sys.executable, "-B", "-m", "ccetl", "dashboard", page], preexec_fn=limit, stderr=-1)
    assert (b"File too large" in failed.stderr, page.read_text()) == (True, "Earlier")
    page.chmod(0o666)
    home.run("dashboard", page)
    assert page.stat().st_mode & 0o777 == 0o666


@on_posix
def test_a_command_that_is_told_to_end_deletes_its_temporary_copy():
    script = """if True:
        import atexit, os, signal, sys
        from ccetl.cli import app
        atexit.register(print, "Tidied")
        app._run_app = lambda: os.kill(os.getpid(), signal.SIGTERM)
        app.run()"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (ended.returncode, ended.stdout) == (128 + signal.SIGTERM, "Tidied\n")
