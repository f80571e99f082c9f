import json

import pytest

from builders import Log, thinking_block


@pytest.fixture
def home(home):
    log = Log()
    log.say("[red]記事を数えて[/oops] 100%_done \x1b]0;title\x07 pear")
    log.respond("m1", thinking_block("A pear?"), "Ο ΔΡΌΜΟΣ, Pear.")
    log.call("t1", "Edit", edits=[{"old": 'say("pear")\nC:\\temp'}])
    log.answer("t1", "x" * 500 + " PEAR " + "y" * 500)
    fork = log.resumed_as("s2")
    fork.say("A plum")
    other = Log("s3", at="2026-05-01T10:00:00")
    other.add("ai-title", aiTitle="Quince harvest")
    other.say("Pick them")
    other.add("ai-title", aiTitle="Quince harvest")
    other.add("system", subtype="away_summary", content="We picked each medlar.")
    saved = home.write(other).with_suffix("") / "tool-results"
    saved.mkdir(parents=True)
    (saved / "out.txt").write_bytes(b"\xff One ripe damson")
    (saved / "picture.png").write_bytes(b"\x89PNG\0 damson")
    fork.call("t2", command="ls")
    fork.answer("t2", "quince.txt")
    home.store(log, fork)
    return home


def search(home, *arguments):
    return json.loads(home.run("search", "--format", "json", *arguments).out)


def test_words_are_literal_in_any_case_and_order_and_copies_count_once(home):
    kinds = {
        ("pear",): ["tool_result", "tool_input", "answer", "thinking", "prompt"],
        ("数えて",): ["prompt"],
        ("δρόμος",): ["answer"],
        ('("pear")\nc:\\t',): ["tool_input"],
        ("pear", "100%_done"): ["prompt"],
        ("pear 100%_done",): [],
        ("temp", '"pear"'): ["tool_input"],
        ("p.ar",): [],
        ("pear", "nC:"): [],  # Only in the JSON escape of a newline.
        ("quince",): ["tool_result", "title"],
        ("medlar",): ["recap"],
        ("damson",): ["saved_output"],
        ("pick them",): ["prompt"],
        ("pear", "--kind", "Prompt,thinking", "--kind", "answers"): ["answer", "thinking", "prompt"],
        ("quince", "--kind", "tools"): ["tool_result"],
        ("damson", "--since", "2026-05-02"): [],
    }
    assert {words: [hit["kind"] for hit in search(home, *words)] for words in kinds} == kinds


def test_hits_are_filtered_ranked_and_drawn(home):
    assert [hit["snippet"] for hit in search(home, "p", "--session", "s2")] == ["A plum"]
    assert [hit["snippet"] for hit in search(home, "pear", "--limit", "1")] == ["x" * 119 + " PEAR " + "y" * 199]
    printed = home.run("search", "pear", "--limit", "2")
    input_at, result_at = home.column("select position from content_blocks where tool_use_id = 't1' order by 1")
    assert printed.out.splitlines() == [
        f"2026-06-01 10:00  s1  tool result  orchard  --at {result_at}",
        "  …" + "x" * 22 + " PEAR " + "y" * 48 + "…",
        f"2026-06-01 10:00  s1  Edit input  orchard  --at {input_at}",
        '  say("pear") C:\\temp',
    ]
    assert printed.err.startswith("These are the newest 2.")
    assert "[red]記事を数えて[/oops] 100%_done \\x1b]0;title\\x07" in home.run("search", "数えて").out
    assert home.run("search", "quince", "--sessions").out.splitlines() == [
        "2026-05-01 10:00  s3  1 hit  orchard",
        "  Quince harvest",
        "  Quince harvest",
        "2026-06-01 10:00  s2  1 hit  orchard",
        "  A plum",
        "  quince.txt",
    ]
    assert [(row["session_id"], row["hits"]) for row in search(home, "pear", "--sessions")] == [("s1", 5)]


def test_a_wrong_search_is_refused(home):
    assert "is empty" in home.run("search", "pear", " ", code=2).err
    assert "--kind takes prompts, answers" in home.run("search", "pear", "--kind", "fruit", code=2).err


def test_hits_of_one_time_come_in_one_order(home):
    log = Log("s4")
    for title in ("Fig c", "Fig a", "Fig d", "Fig b"):
        log.add("custom-title", customTitle=title)
    home.store(log)
    assert [hit["snippet"] for hit in search(home, "fig")] == ["Fig a", "Fig b", "Fig c", "Fig d"]
