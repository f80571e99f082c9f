import json

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from builders import jsonl
from ccetl.formats.codex.files import parse_log
from ccetl.formats.codex.tools import read_output, tool_of
from ccetl.formats.rows import Rows
from ccetl.jobs.sync import sync
from rollouts import Rollout, usage

PATCH = "*** Begin Patch\n*** Update File: a.py\n@@\n-old\n+new\n+newer\n*** Add File: ../b.py\n+one\n*** End Patch"
LIMITS = {
    "limit_id": "codex",
    "primary": {"used_percent": 40.0, "window_minutes": 10080, "resets_at": 1_780_000_000},
    "secondary": {"used_percent": 100, "window_minutes": 299, "resets_at": 1_790_000_000},
}


def one_of_each():
    log = Rollout(git={"branch": "main", "repository_url": "https://me:secret@example.com/team/orchard.git"})
    log.begin()
    log.inject("Be careful", "developer")
    log.inject("<environment_context>here</environment_context>")
    log.inject("Plant  a\ntree")
    log.event("item_completed", item={"type": "UserMessage", "content": [{"type": "text", "text": "Plant  a\ntree"}]})
    log.item("reasoning", summary=[{"type": "summary_text", "text": "Hm"}], encrypted_content="sealed")
    log.item("web_search_call", status="completed", action={"type": "search", "query": "trees"})
    log.item("custom_tool_call", call_id="patch", name="apply_patch", input=PATCH)
    log.call("fails", "exec_command", cmd="make")
    log.call("mcp", "look_up", "mcp__atlas__", query="oak")
    log.item("custom_tool_call", call_id="script", name="exec", input="await tools.exec_command({cmd: 'ls'})")
    log.call("spawn", "spawn_agent", task_name="soil", message="Test the soil")
    log.record("r1", usage(100))
    log.count(usage(100), rate_limits=LIMITS)
    log.item("custom_tool_call_output", call_id="patch", output="Success.")
    log.output("fails", "Wall time: 1 seconds\nProcess exited with code 2\nOutput:\nerror: no rule")
    log.event("mcp_tool_call_end", call_id="mcp", result={"Ok": {"isError": True}})
    log.output("mcp", [{"type": "input_text", "text": "No such tree"}])
    ran = {"type": "CommandExecution", "id": "exec-1", "command": ["zsh", "-lc", "ls"], "aggregated_output": "a.py"}
    log.event("item_completed", item=ran)
    removed = {"/work/orchard/c.py": {"type": "delete", "content": "a\nb"}}
    log.event("item_completed", item={"type": "FileChange", "id": "exec-2", "changes": removed, "status": "completed"})
    log.item("custom_tool_call_output", call_id="script", output="Script completed\nOutput:\n")
    agent = log.subagent(session_id=log.id)
    log.event("sub_agent_activity", event_id="spawn", kind="started", agent_thread_id=agent.id, agent_path="/root/soil")
    log.output("spawn", '{"task_name":"/root/soil"}')
    agent.begin()
    agent.item("agent_message", author="/root", content=[{"text": "Message Type: NEW_TASK\nPayload:\nTest the soil"}])
    agent.answer("Loam", 50)
    log.item("agent_message", author="/root/soil", content=[{"text": "Message Type: FINAL_ANSWER\nPayload:\nLoam"}])
    log.say("Planted")
    log.count(usage(200), rate_limits=LIMITS)
    log.event(
        "task_complete",
        turn_id=log.turn_id,
        duration_ms=5,
        error={"codex_error_info": {"x": {"http_status_code": 500}}},
    )
    log.inject("<user_shell_command>\n<command>\ngit status\n</command>\n</user_shell_command>")
    log.begin()
    log.event("user_message", message="<b>Water</b> it", images=["data:"])
    log.inject("<b>Water</b> it")
    log.inject("<turn_aborted>The user interrupted.</turn_aborted>")
    log.event("turn_aborted", reason="interrupted")
    log.add("compacted", message="So far")
    log.event("thread_name_updated", thread_id=log.id, thread_name="Trees")
    log.event("from_the_future")
    return log, agent


def parse(data, cuts=()):
    rows, offset, carry = Rows(), 0, ""
    for size in [*sorted(cuts), len(data)]:
        parsed = parse_log(data[offset:size], file_id=1, path="log.jsonl", offset=offset, carry=carry, rows=rows)
        offset, carry = offset + parsed.length, parsed.carry
    return rows


def test_every_entity_gets_its_rows(home):
    log, agent = one_of_each()
    for rollout in (log, agent, log.fork()):
        rollout.write(home.root / ".codex")
    assert sync(home.warehouse, [home.root / ".codex"]).unknown_types == {"event_msg/from_the_future": 2}
    said = "select kind from messages where role = 'user' and kind != 'tool_result' and agent_id is null order by ts"
    assert home.column(said) == [
        *("meta", "meta", "prompt", "notification", "shell_command", "prompt", "interrupt", "compact_summary")
    ]
    assert home.rows("select kind, title, calls, tool_calls from turns order by turn_number") == [
        ("prompt", "Plant a tree", 3, 8),
        ("shell_command", "git status", 0, 0),
        ("prompt", "<b>Water</b> it", 0, 0),
    ]
    assert home.rows("select tool_name, outcome from tool_calls order by ts") == [
        ("web_search", "ok"),
        ("apply_patch", "ok"),
        ("exec_command", "error"),
        ("mcp__atlas__look_up", "error"),
        ("exec", "ok"),
        ("spawn_agent", "ok"),
        ("exec_command", "ok"),
        ("apply_patch", "ok"),
    ]
    assert home.column("select error from tool_errors order by 1") == ["No such tree", "error: no rule"]
    assert home.column("select text from content_blocks where block_type = 'thinking'") == ["Hm"]
    assert home.rows("select session_id, agent_id, agent_type, prompt, report, delivery from subagents") == [
        (log.id, agent.id, "explorer", "Test the soil", "Loam", "delivered")
    ]
    assert home.rows("select title, prompts from sessions order by session_id") == [("Trees", 2), (None, 0)]
    first_call = "select repository, git_branch, effort, web_searches from usage where request_id = 'r1'"
    assert home.rows(first_call) == [("team/orchard", "main", "high", 1)]
    assert home.rows("select count(distinct tool_call_id), sum(lines_added) from file_changes") == [(2, 3)]
    assert home.rows("select limit_name, is_reached from rate_limits order by 1") == [
        ("five_hour", True),
        ("seven_day", False),
    ]


def test_the_rarer_facts_are_notes():
    notes = parse(jsonl(one_of_each()[0].records)).notes
    assert [(note.kind, *orjson.loads(note.detail).values())[:6] for note in notes] == [
        ("repository", "https://example.com/team/orchard.git"),
        ("rate_limit", "seven_day", 0.4, 1_780_000_000, False),
        ("rate_limit", "five_hour", 1, 1_790_000_000, True),
        ("file_change", "patch", "/work/orchard/a.py", 2, 1, False),
        ("file_change", "patch", "/work/b.py", 1, 0, True),
        ("file_change", "exec-2", "/work/orchard/c.py", 0, 2, False),
        ("turn_duration", 5),
        ("api_error", False, 500),
        ("compaction", None, None, None, None),
        ("title", "Trees", "custom-title", None),
    ]


def test_an_agent_reports_by_a_notification_or_to_a_wait(home):
    log = Rollout()
    log.ask("Go")
    agents = [log.subagent() for _ in range(3)]
    for number, agent in enumerate(agents):
        log.call(f"spawn{number}", "spawn_agent", message=f"Task {number}")
        log.output(f"spawn{number}", json.dumps({"agent_id": agent.id}))
        agent.ask(f"Task {number}")
        if number < 2:
            agent.answer(f"Report {number}", 10)
    log.call("refused", "spawn_agent", message="One too many")
    log.output("refused", "collab spawn failed: agent thread limit reached")
    log.call("wait", "wait_agent", targets=[agents[0].id])
    log.output("wait", json.dumps({"status": {agents[0].id: {"completed": "Report 0"}}}))
    for agent, status in zip(agents[1:], ({"completed": "Report 1"}, {"errored": "Limit"}), strict=True):
        log.inject(
            f"<subagent_notification>{json.dumps({'agent_path': agent.id, 'status': status})}</subagent_notification>"
        )
    for rollout in (log, *agents):
        rollout.write(home.root / ".codex")
    sync(home.warehouse, [home.root / ".codex"])
    assert home.rows("select tool_use_id, report, status, delivery from subagents order by agent_id") == [
        ("spawn0", "Report 0", "finished", "delivered"),
        ("spawn1", "Report 1", "finished", "delivered"),
        ("spawn2", None, "failed", "unfinished"),
    ]


@pytest.mark.parametrize(
    ("output", "outcome"),
    [
        ("Exit code: 0\nWall time: 1 seconds\nOutput:\nExit code: 1", "ok"),
        ("Command: sh -c 'a\nb'\nProcess exited with code -1\nOutput:\n", "error"),
        ("Process running with session ID 7\nOutput:\nProcess exited with code 1", "ok"),
        ('{"output":"no","metadata":{"exit_code":1}}', "error"),
        ("apply_patch verification failed: no such line", "error"),
        ("exec command rejected by user", "denied"),
        ('exec_command failed for `rm`: CreateProcess { message: "Rejected(\\"no\\")" }', "denied"),
        ("Wall time: 2.0 seconds\naborted by user", "interrupted"),
        ("Plan updated", "ok"),
    ],
)
def test_an_answers_text_shows_its_outcome(output, outcome):
    assert read_output(output)[1] == outcome


@pytest.mark.parametrize(
    ("arguments", "cwd", "expected"),
    [
        ({"command": ["/bin/bash", "-lc", "ls | wc"]}, "/work", ("run", "ls | wc")),
        ({"command": ["grep", "-c", "a b"]}, "/work", ("run", "grep -c 'a b'")),
        ({"command": ["pwsh.exe", "-NoProfile", "-Command", "dir"]}, "/work", ("run_powershell", "dir")),
        ({"cmd": "dir"}, "C:\\work", ("run_powershell", "dir")),
        ({"cmd": "ls", "shell": "bash"}, "C:\\work", ("run", "ls")),
    ],
)
def test_a_command_is_its_script(arguments, cwd, expected):
    assert tool_of("shell", None, arguments, cwd)[-2:] == expected


def test_an_id_does_not_depend_on_what_was_typed_and_tells_equal_prompts_apart():
    log = Rollout()
    log.ask("secret")
    log.inject("secret")
    log.event("user_message", message="secret")
    ids = [
        [line.uuid for line in parse(jsonl(log.records).replace(b"secret", text)).user_lines]
        for text in (b"secret", b"public")
    ]
    assert ids[0] == ids[1]
    assert ids[0][0] == ids[0][1] != ids[0][2] == ids[0][3]


WHOLE = jsonl(one_of_each()[0].fork().records)


@settings(max_examples=60)
@given(st.lists(st.integers(0, len(WHOLE)), max_size=30))
def test_any_way_of_cutting_a_rollout_gives_the_same_rows(cuts):
    cut, by_load = parse(WHOLE, cuts), {"threads": None, "events": None}
    assert vars(cut) | by_load == vars(parse(WHOLE)) | by_load
    assert b"".join((event.original or event.raw) + event.line_end for event in cut.events) == WHOLE


def spoiled(value):
    wrongs = [None, True, -1, 1e300, "", "\0'", [], [None, {}], {"type": []}]
    if isinstance(value, dict):
        for key, item in value.items():
            yield from (value | {key: wrong} for wrong in [*wrongs, *spoiled(item)])
    elif isinstance(value, list):
        yield from ([wrong] for wrong in [*wrongs, *spoiled(value[0])])


def test_a_wrong_type_in_any_position_stops_nothing(home):
    log, agent = one_of_each()
    lines = [variant for record in log.records + agent.records for variant in (*spoiled(record), record)]
    (home.root / "rollout-wrong.jsonl").write_bytes(jsonl(lines))
    assert sync(home.warehouse, [home.root / "rollout-wrong.jsonl"]).errors == []
    assert home.rows("select count(*) from events") == [(len(lines),)]
    for view in ("usage", "tool_calls", "messages", "turns", "subagents"):
        assert home.rows(f"select count(*) > 0, max(hash(columns(*))) from {view}")[0][0]
