"""`ccetl show` and `ccetl subagents`."""

import json

import pytest

from builders import Log, notification, thinking_block

LOST_REPORT = "Row one has 35 trees.\n" + "All are well. " * 10 + "The end."


def spawn(caller, agent_id, description):
    caller.call(f"t-{agent_id}", "Agent", description=description, prompt="Look", subagent_type="Explore")
    caller.answer(f"t-{agent_id}", toolUseResult={"agentId": agent_id, "status": "async_launched"})
    agent = caller.subagent(agent_id, agentType="Explore", description=description, toolUseId=f"t-{agent_id}")
    agent.say("Look")
    return agent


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
    home.sync(*logs())  # The command to resume with depends on where the logs are.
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
    assert "\n````text\nCount the ``` <b>trees</b>\\x1b[2J\nin rows\n````\n" in out
    assert "\n- Bash \\[error\\]: ls -l \\*\n" in out
    assert "\n> > ## Subagent b1 (Explore: Row one)\n" in out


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
    home.sync(stray)
    entries = json.loads(home.run("show", "s1-", "--format", "json").out)
    assert [(entry["depth"], entry["text"]) for entry in entries] == [(0, "Elsewhere"), (1, ""), (1, "Astray.")]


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
