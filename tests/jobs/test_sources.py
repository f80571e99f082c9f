"""Which places are read under which label, and what is said of those that are not."""

import json

import pytest

from builders import jsonl
from histories import chat


@pytest.fixture(autouse=True)
def questions_load(monkeypatch):
    monkeypatch.delenv("CCETL_NO_SYNC")


def ask(home):
    printed = home.run("report", "--by", "source", "--format", "json")
    return {row["source"]: row["calls"] for row in json.loads(printed.out)}, " ".join(printed.err.split())


def test_a_label_that_was_given_with_nothing_to_load_holds_for_the_next_log(home):
    home.write(chat("s1"))
    home.run("sync", "--source", "old")
    home.run("sync", "--source", "new")
    home.write(chat("s2"))
    assert ask(home) == ({"old": 2, "new": 2}, "")


def test_a_mistyped_source_is_named(home):
    home.write(chat("s1"))
    home.run("sync", "--source", "m")
    (home.warehouse.root / "config.toml").write_text("sources = ['~/.cluade']")
    assert ".cluade under `sources`, and there is no such place" in ask(home)[1]


def test_a_main_warehouse_that_a_merge_made_names_the_logs_that_it_lacks(home, monkeypatch):
    (home.root / "run.jsonl").write_bytes(jsonl(chat("ci").records))
    home.run("sync", "run.jsonl", "--source", "ci")
    home.write(chat("s1"))
    assert ask(home) == ({"ci": 2}, "")
    monkeypatch.delenv("CCETL_WAREHOUSE")
    home.run("merge", str(home.warehouse.root))
    calls, remark = ask(home)
    assert (calls, "until `ccetl sync` has been run on it" in remark) == ({"ci": 2}, True)


def test_forget_says_when_sessions_are_yet_to_be_loaded(home):
    home.write(chat("s1"))
    home.run("sync")
    assert "next question" not in home.run("forget", "--before", "2001-01-01", "--yes").err
    home.write(chat("s2"))
    assert "will store 1 new file" in home.run("forget", "--before", "2001-01-01", "--yes").err
