"""A question loads what is new first, from the warehouse's own sources, and answers whatever becomes of that."""

import json
import os
import shutil

import pytest
from typer.main import get_command

from builders import jsonl
from ccetl.cli.app import make_app
from ccetl.formats.claude_code.places import cowork_roots
from ccetl.model.query.library import shipped_views
from ccetl.model.query.spending import asks_only_spending
from ccetl.model.query.versions import cache_in
from ccetl.store import markers
from ccetl.store.sync_log import read_sync_log
from histories import chat, stored_files
from sample_logs import write_sample


@pytest.fixture(autouse=True)
def questions_load(monkeypatch):
    monkeypatch.delenv("CCETL_NO_SYNC")


def ask(home, *flags):
    """The calls by source, and what was said beside them."""
    printed = home.run("report", "cost_by_source", "--format", "json", *flags)
    return {row["source"]: row["calls"] for row in json.loads(printed.out)}, " ".join(printed.err.split())


def capture(folder, name):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.jsonl").write_bytes(jsonl(chat(name).records))


def test_each_source_is_followed_under_its_own_label_and_no_other_is_added(home):
    home.write(chat("private"))
    for label, folder in (("ci", "runs"), ("nightly", "runs/inner")):
        capture(home.root / folder, label)
        home.run("sync", folder, "--source", label)
    for folder, name in (("runs", "a"), ("runs/inner", "b"), ("runs/inner", "c")):
        capture(home.root / folder, name)
    assert ask(home, "--no-sync") == ({"ci": 2, "nightly": 2}, "")
    assert ask(home) == ask(home) == ({"ci": 4, "nightly": 6}, "")
    assert len(read_sync_log(home.warehouse)) == 2

    shutil.rmtree(home.root / "runs/inner")
    capture(home.root / "runs", "d")
    assert home.run("sync", "--source", "laptop").err == ""
    assert ask(home) == ({"ci": 6, "nightly": 6, "laptop": 2}, "")

    (home.warehouse.root / "config.toml").write_text("sources = ['~/runs']")
    capture(home.root / "runs", "e")
    home.write(chat("left-out"))
    assert ask(home) == ({"ci": 8, "nightly": 6, "laptop": 2}, "")


def test_usual_places_that_were_empty_are_followed_and_a_changed_variable_is_not(home, monkeypatch):
    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    capture(home.root / "runs", "ci")
    home.run("sync", "runs", "--source", "m")
    home.run("sync")
    home.write(chat("first"))
    capture(cowork_roots()[0] / "org/user/local_a/.claude/projects/p", "cowork")
    assert sum(ask(home)[0].values()) == 6
    capture(home.root / "other/projects/p", "other")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home.root / "other"))
    assert sum(ask(home)[0].values()) == 6


def test_a_copy_is_never_loaded_into(home):
    home.write(chat("s1"))
    home.run("sync", "--source", "m")
    shutil.copytree(home.warehouse.root, home.root / "copy")
    home.write(chat("s2"))
    calls, remark = ask(home, "--warehouse", "copy")
    assert (calls, "is a copy" in remark, "was loaded a moment ago" in remark) == ({"m": 2}, True, True)
    assert ask(home) == ({"m": 4}, "")


def test_a_malformed_line_is_named_by_the_question_that_loads_it_and_by_no_later_one(home):
    home.sync(log := chat())
    home.write(log, jsonl(log.records) + b'{"type":"assistant","message":{"id":"m1","usa\n')
    assert "damaged records: 1 malformed" in ask(home)[1]
    assert ask(home)[1] == ""


def test_it_reads_only_the_cursors_of_the_listed_files_and_still_follows_a_move(home, monkeypatch):
    home.sync(chat("deleted"))
    home.store(moved := chat("moved"))
    home.store(chat("stays"))
    next(home.projects.rglob("deleted.jsonl")).unlink()
    (home.projects / moved.relative_path).unlink()
    moved.cwd = "/work/elsewhere"
    moved.respond("later")
    home.write(moved)
    read, read_cursors = set(), markers.read_cursors
    monkeypatch.setattr(markers, "read_cursors", lambda marker: read.add(marker.name) or read_cursors(marker))
    assert sum(ask(home)[0].values()) == 7
    assert "00000001-00000001" not in read
    assert [name for name, _, _ in stored_files(home.warehouse)] == ["deleted.jsonl", "moved.jsonl", "stays.jsonl"]


def test_it_answers_from_the_last_commit_and_says_why_when_it_cannot_load(home, monkeypatch):
    home.write(chat("s1"))
    home.run("sync", "--source", "m")
    ask(home)
    with home.warehouse.lock(print):
        assert ask(home) == ({"m": 2}, "")
        home.write(chat("s2"))
        assert ask(home) == (
            {"m": 2},
            "Warning: Another ccetl is writing to the warehouse. This answer is from what was loaded a moment ago.",
        )

    def refuse(*arguments, **options):
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr(type(home.warehouse), "lock", refuse)
        calls, remark = ask(home)
    assert (calls, "not loaded. Permission denied" in remark) == ({"m": 2}, True)

    (home.projects / "p").mkdir()
    (home.projects / "p/wide.jsonl").write_bytes(jsonl(chat("wide").records).decode().encode("utf-16"))
    calls, remark = ask(home)
    assert (calls, "Could not read" in remark) == ({"m": 4}, True)


def test_a_sync_between_the_listing_and_the_lock_makes_no_second_version(home, monkeypatch):
    log = chat("s1")
    home.sync(log)
    log.respond("m3")
    home.write(log)
    lock = type(home.warehouse).lock

    def after_a_sync(*arguments, **options):
        monkeypatch.setattr(type(home.warehouse), "lock", lock)
        log.respond("m4")
        home.sync(log)
        home.write(chat("s2"))
        return lock(*arguments, **options)

    monkeypatch.setattr(type(home.warehouse), "lock", after_a_sync)
    assert sum(ask(home)[0].values()) == 6
    assert [cursor.version for cursor in home.warehouse.generation().cursors().values()] == [1, 1]


def test_the_first_question_makes_only_the_default_warehouse(home, monkeypatch):
    assert "There is no warehouse" in home.run("report", code=1).err
    monkeypatch.delenv("CCETL_WAREHOUSE")
    assert "no logs to answer from" in home.run("explain", code=1).err
    assert sorted(path.name for path in home.root.iterdir()) == [".claude"]
    home.write(chat("s1"))
    calls, remark = ask(home)
    assert (sum(calls.values()), f"Storing the logs in {home.projects.parent}," in remark) == (2, True)
    assert ask(home)[1] == ""
    assert "Only questions have loaded" in home.run("status").out
    home.run("sync", "missing", code=1)
    ask(home)
    assert "The last sync ended as failed" in home.run("status", code=1).err


def test_spending_runs_ahead_of_the_rest_and_gives_the_same_answers(home):
    views = [name for name, view in shipped_views().items() if view.is_public and asks_only_spending(view.sql)]
    assert {"daily_usage", "monthly_usage", "cost_by_model", "cost_by_source"} <= set(views)
    home.sync(log := chat("s1"))
    whole = cache_in(home.warehouse.generation().root).latest()
    log.respond("later")
    home.write(log)
    write_sample(home.projects.parent, sessions=2)

    def answers():
        return [home.run("report", view, "--format", "csv").out for view in views]

    early = answers()
    assert cache_in(home.warehouse.generation().root).latest() == whole
    home.run("report", "sessions")
    assert cache_in(home.warehouse.generation().root).latest() != whole
    assert answers() == early


def test_many_small_loads_leave_few_files_and_resolve_nothing_twice(home, monkeypatch):
    for name, value in {"cache.KEPT_MANIFESTS": 2, "compaction.MIN_STRETCH_LENGTH": 3}.items():
        monkeypatch.setattr(f"ccetl.store.{name}", value)
    monkeypatch.setattr("ccetl.model.resolve.job.MANY_SMALL_SEGMENTS", 100)
    home.sync(chat("s0"))
    generation = home.warehouse.generation()
    for number in range(1, 10):
        home.write(chat(f"s{number}"))
        assert sum(ask(home)[0].values()) == 2 * number + 2
        # Each load takes 8 seconds, so every merge is merged again before its own 30 have passed.
        for path in (generation.root / "commits").iterdir():
            os.utime(path, (path.stat().st_mtime - 8,) * 2)
    assert generation.marked_batches()[1].last > 1
    assert len(generation.marked_batches()) <= 11
    segments = cache_in(generation.root, only_spending=True).latest().segments
    assert [segment.superseded for segment in segments] == [[]] * len(segments)


def test_each_command_that_answers_loads_and_the_archives_do_not(home):
    commands = get_command(make_app()).commands
    loading = {name for name, command in commands.items() if any("--no-sync" in flag.opts for flag in command.params)}
    loading.remove("restore")  # With --file alone.
    assert (
        " ".join(sorted(loading))
        == "advise budget dashboard explain export report search secrets shell shipped show sql subagents"
    )


def test_a_sync_deletes_what_a_burst_of_loads_replaced_even_if_nothing_is_new(home, monkeypatch):
    for name, value in {"cache.KEPT_MANIFESTS": 2, "compaction.MIN_STRETCH_LENGTH": 3}.items():
        monkeypatch.setattr(f"ccetl.store.{name}", value)
    home.sync(log := chat("s1"))
    for number in range(4):
        log.respond(f"later{number}")
        home.write(log)
        ask(home)
    generation = home.warehouse.generation()
    replaced = set(generation.marked_batches()) - set(generation.live_batches())
    for module in ("cache", "compaction"):
        monkeypatch.setattr(f"ccetl.store.{module}.GRACE_SECONDS", 0)
    home.run("sync")
    assert replaced
    assert replaced.isdisjoint(generation.batches_with_parts())
    assert len(os.listdir(cache_in(generation.root).manifests)) <= 3
