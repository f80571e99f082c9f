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
    home.sync(log, fork)
    return home


def search(home, *arguments):
    return json.loads(home.run("search", "--format", "json", *arguments).out)


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("pear", ["tool_result", "tool_input", "answer", "thinking", "prompt"]),
        ("数えて", ["prompt"]),
        ("δρόμος", ["answer"]),
        ('("pear")\nc:\\t', ["tool_input"]),
        ("100%_done", ["prompt"]),
        ("p.ar", []),
        ("nC:", []),  # Only in the JSON escape of a newline.
    ],
)
def test_text_is_literal_in_any_case_and_copies_count_once(home, text, kinds):
    assert [hit["kind"] for hit in search(home, text)] == kinds


def test_filters_and_limit_apply(home):
    assert [hit["snippet"] for hit in search(home, "p", "--session", "s2")] == ["A plum"]
    assert [hit["snippet"] for hit in search(home, "pear", "--limit", "1")] == ["x" * 119 + " PEAR " + "y" * 199]


def test_the_screen_shows_when_where_and_a_snippet(home):
    printed = home.run("search", "pear", "--limit", "2")
    assert printed.out.splitlines() == [
        "2026-06-01 10:00  s1  tool result  orchard",
        "  …" + "x" * 22 + " PEAR " + "y" * 48 + "…",
        "2026-06-01 10:00  s1  Edit input  orchard",
        '  say("pear") C:\\temp',
    ]
    assert printed.err.startswith("These are the newest 2.")


def test_log_text_is_never_obeyed(home):
    assert "[red]記事を数えて[/oops] 100%_done \\x1b]0;title\\x07" in home.run("search", "数えて").out


def test_empty_text_is_refused(home):
    assert "is empty" in home.run("search", " ", code=2).err
