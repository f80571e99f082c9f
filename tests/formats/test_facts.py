"""What the parser stores for one record, before anything relates it to another."""

import json

import pytest

from builders import Log, jsonl, thinking_block, tool_block
from ccetl.formats.claude_code.files import parse_log
from ccetl.formats.claude_code.titles import given_title, title_of
from ccetl.formats.rows import Rows


def parsed(log):
    rows = Rows()
    parse_log(jsonl(log.records), file_id=1, path=f"/logs/{log.relative_path}", offset=0, carry="", rows=rows)
    return rows


def details(log, kind):
    return [json.loads(note.detail) for note in parsed(log).notes if note.kind == kind]


def context_items(log):
    return [
        (note["change"], note["part"], *item.values()) for note in details(log, "context") for item in note["items"]
    ]


def test_a_skill_listing_gives_each_skill_its_share_of_the_text():
    log = Log()
    log.attach("skill_listing", content="- prune: Cuts.\nUse in winter.\n- farm:graft: Joins.\n- bare")
    log.attach("skill_listing", content="- pick: Gathers\n- ripe: only\n", names=["pick", "cut"], isInitial=False)
    assert context_items(log) == [
        ("list", "listing", "skill", "prune", 30),
        ("list", "listing", "skill", "farm:graft", 21),
        ("list", "listing", "skill", "bare", 6),
        ("add", "listing", "skill", "pick", 29),
        ("add", "listing", "skill", "cut", None),
    ]


def test_servers_agents_memory_and_hook_output_are_named_and_sized():
    log = Log()
    log.attach("deferred_tools_delta", addedNames=["mcp__plugin_crm__a__b", "Monitor"], removedNames=["mcp__db__ask"])
    log.attach("mcp_instructions_delta", addedNames=["plugin:crm"], addedBlocks=["Be kind"])
    log.answer("t1", [{"type": "tool_reference", "tool_name": "mcp__db__ask"}])
    log.attach("agent_listing_delta", addedTypes=["Plan"], addedLines=["- Plan: x"], isInitial=True)
    log.attach("nested_memory", path="/work/CLAUDE.md", content={"content": "Rules"})
    log.attach("hook_additional_context", hookName="PostToolUse", content=["ab", "c"])
    log.attach("hook_success", hookName="SessionStart:clear", hookEvent="SessionStart", content="Hello")
    log.attach("hook_success", hookName="Stop", hookEvent="Stop", content="Only the terminal shows this")
    assert context_items(log) == [
        ("add", "tool_name", "mcp_server", "plugin_crm", 21, "a__b"),
        ("add", "tool_name", "tool", "Monitor", 7),
        ("remove", "tool_name", "mcp_server", "db", None, "ask"),
        ("add", "instructions", "mcp_server", "plugin_crm", 7, "plugin:crm"),
        ("add", "tool_definition", "mcp_server", "db", None, "ask"),
        ("list", "listing", "agent", "Plan", 9),
        ("add", "content", "memory", "/work/CLAUDE.md", 5),
        ("add", "content", "hook", "PostToolUse", 4),
        ("add", "content", "hook", "SessionStart:clear", 5),
    ]


def test_edits_that_succeeded_are_counted_in_lines():
    log = Log()
    patch = {"filePath": "a", "structuredPatch": [{"lines": [" x", "--y", "+z"]}, {"lines": ["++", "\\ No newline"]}]}
    log.answer("t1", toolUseResult=patch)
    log.answer("t2", toolUseResult={"type": "create", "filePath": "b", "content": "1\n2", "structuredPatch": []})
    log.answer("t3", is_error=True, toolUseResult=patch)
    assert [tuple(change.values())[:5] for change in details(log, "file_change")] == [
        ("t1", "/work/orchard/a", 2, 1, False),
        ("t2", "/work/orchard/b", 2, 0, True),
    ]


def test_one_command_can_commit_and_push():
    log = Log()
    log.answer("t1", toolUseResult={"gitOperation": {"push": {"branch": "fix"}, "commit": {"sha": "c0ffee"}}})
    assert [note["sha"] for note in details(log, "commit")] == ["c0ffee"]
    assert [(note["operation"], note["branch"]) for note in details(log, "git")] == [("push", "fix")]
    assert len({note.note_key for note in parsed(log).notes}) == 2


def test_limits_recaps_and_durations_are_noted():
    log = Log()
    log.respond("m1", model="<synthetic>", quotaLimits={"status": "rejected", "rateLimitType": "x", "resetsAt": 9})
    log.add("rate_limit_event", rate_limit_info={"status": "allowed", "rateLimitType": "y", "utilization": 0.5})
    log.add("system", subtype="away_summary", content="We pruned. (disable recaps in /config)")
    log.add("system", subtype="turn_duration", durationMs=70)
    assert [tuple(json.loads(note.detail).values()) for note in parsed(log).notes] == [
        ("x", None, 9, True),
        ("y", 0.5, None, False),
        ("We pruned.",),
        (70,),
    ]


def test_a_call_keeps_its_effort_its_attribution_and_the_size_of_what_it_wrote():
    log = Log()
    log.say("Go")
    attribution = {"attributionSkill": "prune", "attributionMcpServer": "claude.ai My CRM", "attributionPlugin": "farm"}
    log.respond("m1", thinking_block("At length"), "é", tool_block("t1", command="ls"), effort="low", **attribution)
    rows = parsed(log)
    (call,) = rows.calls
    assert (call.effort, call.skill, call.mcp_server, call.plugin) == ("low", "prune", "claude_ai_My_CRM", "farm")
    assert [block.output_bytes for block in rows.texts + rows.tool_uses] == [0, 3, 2, 16]


@pytest.mark.parametrize(
    ("count", "is_impossible"), [(-5, True), (10**15, True), ("many", True), (0, False), (None, False), ("7", False)]
)
def test_an_impossible_count_is_flagged(count, is_impossible):
    log = Log()
    log.respond("m1", output=count)
    assert parsed(log).calls[0].has_impossible_count is is_impossible


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("<system_instruction>\nYou work in Conductor.\n</system_instruction>\n\nFix the gate", "Fix the gate"),
        ('<user_context id="1">x</user_context><system-instruction>y</system-instruction>Fix it', "Fix it"),
        ("Fix the gate <system_instruction>Be brief</system_instruction>", "Fix the gate"),
        ("<system_instruction>Only this</system_instruction>", None),
        ("<my_task>Fix the gate</my_task>", "<my_task>Fix the gate</my_task>"),
        ("<div>Hi</div> is not centred", "<div>Hi</div> is not centred"),
    ],
)
def test_a_title_is_what_the_person_wrote(text, title):
    assert title_of(text) == title


def test_a_title_that_the_client_cut_from_a_wrapper_is_none():
    assert [given_title(text) for text in ("<system_instruction> You are", "Gate  <b>")] == [None, "Gate  <b>"]
