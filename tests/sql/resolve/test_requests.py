"""The system prompt and the tools that newer clients log with each request."""

import json

from builders import Log, text_block, tool_block
from shortcuts import built_once


def tool(name, tokens, **more):
    """Its definition has four characters for each token."""
    empty = len(json.dumps({"name": name, "description": "", "input_schema": None}, separators=(",", ":")))
    return {"name": name, "description": "x" * (4 * tokens - empty), **more}


BASH, DRAWING, LOOKUP = tool("Bash", 1000), tool("Drawing", 20_000), tool("mcp__notes__lookup", 300)
LATE = tool("mcp__db__ask", 500, defer_loading=True)


def send(log, number, tools, system="s" * 8000, *blocks, **counts):
    header = text_block(f"x-anthropic-billing-header: {number}")
    log.request(f"q{number}", f"h{number}", {"system": [header, text_block(system)], "tools": tools})
    log.respond(f"{log.session}-m{number}", *blocks, requestRef=f"q{number}", **counts)


@built_once
def requested(home):
    changing = Log("changing")
    changing.say("Go")
    changing.attach("instructions", files=[{"path": "/work/CLAUDE.md", "content": "r" * 2000}])
    send(changing, 1, [BASH, LOOKUP], input=0, write=4000)
    send(changing, 2, [BASH, LOOKUP, LATE], read=4000, write=6000)
    send(changing, 3, [BASH, LATE], write=10_000)
    send(changing, 4, [BASH, LATE], "t" * 8000, write=10_000)
    send(changing, 5, [BASH, LATE], "t" * 8000, write=10_000)
    old = Log("old")
    old.say("Go")
    old.respond("old-m1")
    wasteful = [Log(f"w{number}", at="2026-07-01T10:00:00") for number in range(5)]
    for log in wasteful:
        log.say("Go")
        send(
            log, 1, [BASH, DRAWING, tool("Used", 20_000)], "s", tool_block(f"{log.session}-t", "Used"), write_1h=45_000
        )
        for number in range(2, 60):
            log.request(f"q{number}", "h1")
            log.respond(f"{log.session}-m{number}", requestRef=f"q{number}", read=45_000)
    home.sync(changing, old, *wasteful)
    return home


def test_each_part_of_a_request_is_carried_while_it_is_sent_and_a_deferred_tool_is_not(requested):
    assert requested.rows("""
        select kind, name, chars // 4, sum(last_call_number - first_call_number + 1) from context_loads
        where session_id = 'changing' group by all order by all
    """) == [
        ("mcp_server", "notes", 300, 2),
        ("memory", "/work/CLAUDE.md", 500, 5),
        ("system_prompt", "system prompt", 2000, 5),
        ("tool", "Bash", 1000, 5),
    ]
    assert requested.rows("select kind, estimated_tokens from first_call_contents where session_id = 'changing'") == [
        ("system_prompt", 2000),
        ("tool", 1000),
        ("memory", 500),
        ("mcp_server", 300),
        ("rest", 200),
    ]


def test_a_miss_names_what_changed_in_the_request(requested):
    misses = requested.rows("select cause, changed from cache_misses where session_id = 'changing' order by ts")
    assert [cause for cause, _ in misses] == ["tools_changed", "system_changed", "unknown"]
    assert ["mcp__notes__lookup" in misses[0][1], "system prompt" in misses[1][1], misses[2][1]] == [True, True, None]
    assert "mcp__notes__lookup" in requested.run("explain", "changing").out


def test_advice_removes_only_an_unused_tool_and_says_which_logs_are_too_old(requested):
    assert requested.rows("select setting, value from advice where topic = 'unused_tools'") == [
        ("permissions.deny", "Drawing")
    ]
    assert "system prompt" in " ".join(json.loads(requested.run("explain", "old", "--format", "json").out)["remarks"])
    assert json.loads(requested.run("explain", "changing", "--format", "json").out)["remarks"] == []
