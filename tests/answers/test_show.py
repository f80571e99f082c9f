"""`ccetl show` and `ccetl subagents`."""

import json
import sys

import pytest
from markdown_it import MarkdownIt

from builders import Log, notification, thinking_block
from conversations import a_bit_of_everything, a_long_turn, spawn
from keys import KEY
from shortcuts import built_once

LOST_REPORT = "Row one has 35 trees.\n" + "All are well. " * 10 + "The end."


def logs():
    log, other = Log("s1"), Log("s1-other")
    log.say("Count the ``` <b>trees</b>\x1b[2J\nin rows")
    log.say("An aside", isMeta=True)
    log.respond("m1", thinking_block("Hm."), "On it.")
    log.call("t1", command="ls\n  -l *")
    log.answer("t1", "Exit code 2", is_error=True)
    child = spawn(log, "a1", "Count")
    grandchild = spawn(child, "b1", "Row one")
    grandchild.respond("m2", LOST_REPORT, output=50_000)
    child.respond("m3", "About 35.")
    log.say(notification("a1", result="About 35."))
    log.respond("m4", "35.")
    other.say("Elsewhere")
    return log, child, grandchild, other


def test_show_prints_subagents_under_their_calls(home):
    home.store(*logs())  # The command to resume with depends on where the logs are.
    assert home.run("show", "s1").out.splitlines() == [
        "Session s1 in /work/orchard",
        "Title    Count the ``` <b>trees</b>\\x1b[2J in rows",
        "Cost     $1.00, for 1 prompt and 7 model calls",
        "Resume   cd /work/orchard && claude --resume s1",
        "",
        "User, 2026-06-01 10:00",
        "  Count the ``` <b>trees</b>\\x1b[2J",
        "  in rows",
        "",
        "Claude, 2026-06-01 10:00",
        "  On it.",
        "",
        "- Bash [error]: ls -l *",
        "- Agent: Count",
        "",
        "│ Subagent a1 (Explore: Count)",
        "│",
        "│ Caller, 2026-06-01 10:00",
        "│   Look",
        "│",
        "│ - Agent: Row one",
        "│",
        "│ │ Subagent b1 (Explore: Row one)",
        "│ │",
        "│ │ Caller, 2026-06-01 10:00",
        "│ │   Look",
        "│ │",
        "│ │ Claude, 2026-06-01 10:00",
        *(f"│ │   {line}" for line in LOST_REPORT.splitlines()),
        "│",
        "│ Claude, 2026-06-01 10:00",
        "│   About 35.",
        "",
        "- (notification) a1 completed About 35.",
        "",
        "Claude, 2026-06-01 10:00",
        "  35.",
    ]


def test_markdown_keeps_log_text_as_text(home):
    home.start_with(*logs())
    out = home.run("show", "s1", "--format", "markdown").out
    assert "\nCount the ``` \\<b>trees\\</b>\\x1b[2J\nin rows\n" in out
    assert "\n- Bash \\[error\\]:\n\n```sh\nls\n  -l *\n```\n" in out
    assert "\n> > ## Subagent b1 (Explore: Row one)\n" in out


@pytest.mark.parametrize("flags", [[], ["--full"]])
def test_markdown_reads_as_prose_and_no_tag_or_image_in_it_is_live(home, flags):
    home.start_with(*a_long_turn(), *a_bit_of_everything())
    out = home.run("show", "s2", "--format", "markdown", *flags).out
    assert "\n### Found\nIt sorts **twice**, in `Vec<T>`.\n\n```python\nimport till\n```\n" in out
    assert "pytest 2>&1 && echo `date`" in out
    assert "10:00 (undone)\n\nRegretted" in out
    assert str(home.root) not in out
    viewer = MarkdownIt("js-default", {"html": True})
    viewer.validateLink = lambda address: True
    rendered = viewer.render(out)
    assert [tag for tag in ("<script", "<img", "<iframe", "<style", "<a ", "<!--") if tag in rendered] == []
    assert rendered.count("<strong>User</strong>") == 6


def test_a_brief_copy_has_the_prompts_and_final_answers_with_their_cost(home):
    home.start_with(*a_long_turn(), *a_bit_of_everything())
    rows = json.loads(home.run("show", "s1", "--brief", "--format", "json").out)
    assert [(row["turn_number"], row["text"], row["turn_cost_usd"]) for row in rows] == [
        (1, "Hello", 0),
        (1, "Hello.", None),
        (2, "Tend the orchard", pytest.approx(22.02, abs=0.01)),
        (2, "Step watering 1", None),
    ]
    printed = home.run("show", "s2", "--brief").out
    assert ("User, 2026-06-01 10:00, $1.00\n" in printed, "(undone)\n  Regretted" in printed) == (True, True)
    assert ("It sorts" in printed, "Let me look" in printed, "2>&1" in printed) == (True, False, False)
    assert "either --full or --brief" in home.run("show", "s2", "--brief", "--full", code=2).err


def test_a_brief_copy_says_when_a_turn_cost_more_than_is_known(home):
    log = Log()
    log.say("Hello")
    log.respond("priced", input=0, output=50_000)
    log.respond("unpriced", model="local")
    home.store(log)
    assert "User, 2026-06-01 10:00, at least $1.00\n" in home.run("show", "s1", "--brief").out


def test_show_can_start_at_an_agent(home):
    home.start_with(*logs())
    entries = json.loads(home.run("show", "S1", "--agent", "b", "--format", "json").out)
    assert [(entry["depth"], entry["kind"], entry["text"]) for entry in entries] == [
        (0, "subagent", "Explore: Row one"),
        (0, "agent_prompt", "Look"),
        (0, "answer", LOST_REPORT),
    ]


def test_an_agent_with_no_spawning_call_comes_last(home):
    home.start_with(*logs())
    stray = Log("s1-other").subagent("c1")
    stray.respond("m5", "Astray.")
    home.store(stray)
    entries = json.loads(home.run("show", "s1-", "--format", "json").out)
    assert [(entry["depth"], entry["text"]) for entry in entries] == [(0, "Elsewhere"), (1, ""), (1, "Astray.")]


@built_once
def edited(home):
    log = Log()
    log.say(f"Use {KEY}")
    log.respond("m1", thinking_block("Pondering"))
    log.call("plan", "ExitPlanMode", plan="# Prune\n1. Cut")
    log.call("edit", "Edit", file_path="/a.py", old_string="a\nb", new_string="a\nc")
    log.call("write", "Write", file_path="/b.py", content="kept\nnew\n")
    replaced = {"filePath": "/b.py", "originalFile": f"kept\n{KEY}\n", "content": "kept\nnew\n", "structuredPatch": []}
    log.answer("write", "Written", toolUseResult=replaced)
    agent = spawn(log, "a1", "Count")
    for number in range(80):
        agent.call(f"c{number}", command=f"count {number}")
        agent.answer(f"c{number}", "The axolotl" if number == 40 else "None")
    for number in range(5):
        log.say(f"Question {number}")
    home.store(log, agent)


def test_in_full_it_has_thinking_results_and_diffs_and_a_plan_is_always_text(edited):
    plain, full = (edited.run("show", "s1", *flags).out for flags in ([], ["--full"]))
    assert "Claude's plan [no result], 2026-06-01 10:00\n  # Prune\n  1. Cut\n" in plain
    parts = ["  Pondering\n", "  /a.py\n  @@\n   a\n  -b\n  +c\n", f"   kept\n  -{KEY}\n  +new\n", "  Written\n"]
    assert [(part in plain, part in full) for part in parts] == [(False, True)] * 4


def test_markdown_masks_secrets_wherever_they_stand(edited):
    printed = edited.run("show", "s1", "--full", "--format", "markdown")
    assert (KEY[:16] in printed.out, "Use [secret]" in printed.out, "-[secret]" in printed.out) == (False, True, True)
    assert "Masked 1 secret" in printed.err


def test_a_hit_is_shown_among_its_turns_in_its_own_thread(edited):
    def around(word):
        (hit,) = json.loads(edited.run("search", word, "--format", "json").out)
        rows = json.loads(edited.run("show", "s1", "--at", hit["position"], "--format", "json").out)
        return [row["text"] for row in rows]

    assert around("Question 2") == ["Question 1", "Question 2", "Question 3"]
    calls = [f"count {number}" for number in range(80)]
    opening = ["Explore: Count", "Look", "11 steps left out"]
    assert around("axolotl") == [*opening, *calls[11:41], "The axolotl", *calls[41:71], "9 steps left out"]
    assert "has the position 3" in edited.run("show", "s1", "--at", 3, code=2).err


@pytest.mark.skipif(sys.platform == "win32", reason="It needs a POSIX pager.")
def test_long_output_on_a_terminal_goes_through_the_pager(edited, monkeypatch):
    monkeypatch.setenv("PAGER", "cat > paged.txt")
    monkeypatch.setenv("LINES", "40")
    whole = edited.run("show", "s1").out
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert (edited.run("show", "s1").out, (edited.root / "paged.txt").read_text()) == ("", whole)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["show", "s"], "'s' is the start of 2 session ids: s1, s1-other."),
        (["show", "x"], "No session has an id that starts with 'x'."),
        (["show", "s1", "--agent", "x"], "No subagent has an id that starts with 'x'."),
        (["subagents", "x"], "No session or subagent has an id that starts with 'x'."),
    ],
)
def test_an_id_must_name_one_thing(home, arguments, message):
    home.start_with(*logs())
    assert message in home.run(*arguments, code=2).err


def test_subagents_prints_the_tree(home):
    home.start_with(*logs())
    assert home.run("subagents", "s1").out.splitlines() == [
        "Session s1 in /work/orchard",
        "- a1 Explore: Count",
        "  2026-06-01 10:00, finished, delivered, 22 tokens, <$0.01",
        "  > About 35.",
        "    - b1 Explore: Row one",
        "      2026-06-01 10:00, finished, undelivered, 50,001 tokens, $1.00",
        "      > Row one has 35 trees. All are well. All are well. All are well. All are…",
    ]


@pytest.mark.parametrize("argument", ["--lost", "b"])
def test_a_report_is_recovered_in_full(home, argument):
    home.start_with(*logs())
    out = home.run("subagents", argument).out
    assert LOST_REPORT in out
    assert "About 35." not in out
