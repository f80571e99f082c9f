"""What a warehouse keeps beside its logs: facts, which are kept twice, and hints, which can be lost."""

import json

import pytest

from ccetl.store.facts import COPIES, read_facts
from ccetl.store.hints import Hints, parse_hints
from histories import chat

WRONG = {
    "committed": [[], {"gen-0001": "4"}, {"gen-0001": True}, {"gen-0001": 1.5}],
    "settled": [7, {"digest": "d"}, {"digest": "d", "skipped": {"pears": 1}}],
    "catalog": ["new", {"stamp": "s", "views": [1], "problems": []}],
}


@pytest.mark.parametrize("name", WRONG)
def test_a_hint_of_the_wrong_type_is_lost_and_the_others_are_kept(name):
    for value in WRONG[name]:
        content = json.dumps({"catalog_file": [1, 2], name: value, "unknown": 1}).encode()
        assert parse_hints(content) == Hints(catalog_file=[1, 2])


def test_nothing_is_lost_with_the_hints_or_with_one_copy_of_the_facts(home, monkeypatch):
    monkeypatch.delenv("CCETL_NO_SYNC")
    home.sync(chat())
    facts = home.warehouse.facts()
    wrong = json.dumps({name: values[0] for name, values in WRONG.items()})
    for name, content in (("state.json", wrong), ("state.json", "{"), (COPIES[0], "[]"), (COPIES[1], "")):
        (home.warehouse.root / name).write_text(content)
        assert home.run("report", "daily_usage").err == ""
        assert (home.sync().records, home.warehouse.facts()) == (0, facts)
    assert len({(home.warehouse.root / name).read_bytes() for name in COPIES}) == 1


def test_the_loss_of_both_copies_of_the_facts_is_said(home, monkeypatch):
    monkeypatch.delenv("CCETL_NO_SYNC")
    home.sync(chat("old"))
    for path in (home.warehouse.root / name for name in COPIES):
        path.write_bytes(path.read_bytes().replace(b"true", b"tru3"))
    home.write(chat("new"))
    assert "warehouse.json are missing or unreadable" in home.run("sql", "select 1").err
    assert "warehouse.json are missing or unreadable" in home.run("sync").err
    assert (home.loaded_sessions(), home.run("sql", "select 1").err) == (["new", "old"], "")


def test_the_facts_of_an_earlier_format_are_taken_over(home):
    home.warehouse.root.mkdir()
    old = {
        "source": "laptop",
        "sources": ["/logs"],
        "watched": ["/usual"],
        "labels": {"/logs": "ci"},
        "exports": ["/x"],
    }
    (home.warehouse.root / "state.json").write_text(json.dumps(old))
    (home.warehouse.root / "ids.key").write_text("abc\n")
    before = read_facts(home.warehouse.root)
    home.warehouse.hint(committed={"gen-0001": 1})
    facts = home.warehouse.facts()
    assert (facts, (home.warehouse.root / "ids.key").exists()) == (before, False)
    assert (facts.key, facts.default_label, facts.sources, facts.exports) == ("abc", "laptop", ["/logs"], ["/x"])
    assert [(place["is_usual"], place["label"]) for place in facts.places.values()] == [(False, "ci"), (True, None)]
