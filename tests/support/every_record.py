"""Invented logs that reach every branch of the Claude Code parser, and a digest of the rows that they give."""

import json
from hashlib import sha256
from pathlib import Path

from builders import Log, as_capture, jsonl, notification, text_block, thinking_block, token_counts, tool_block

DIGESTS = Path(__file__).parents[1] / "archive/formats"
BANNER = "Another Claude session sent a message:\n"


def from_teammate(name, body):
    return f'<teammate-message teammate_id="{name}" color="red">\n{body}\n</teammate-message>'


def relay(parent, line, spawn_id):
    """A subagent's line as its parent's log repeats it."""
    inner = {key: line[key] for key in ("type", "message", "uuid", "timestamp", "requestId") if key in line}
    data = {"type": "agent_progress", "agentId": line.get("agentId"), "message": inner, "normalizedMessages": [inner]}
    return parent.add("progress", parentToolUseID=spawn_id, data=data)


def speakers():
    log = Log("speakers")
    log.say([text_block("Go")], promptId="p", forkedFrom={"sessionId": "s", "messageUuid": "u"}, sessionKind="bg")
    log.say([{"type": "image", "source": {}}], teamName="crew", agentName="scout", uuid=None, timestamp=None)
    log.say("Summary", isCompactSummary=True)
    log.say("Listen", origin={"kind": "coordinator"})
    log.say("Context", isMeta=True)
    for text in (
        "<system_instruction>Be brief</system_instruction><user_context>x</user_context>Prune",
        "<ide_selection>a</ide_selection>Explain <system-reminder>",
        "<system-reminder>Never closed",
        "[Request interrupted by user]",
        "<command-name>/exit</command-name><command-args>now</command-args>",
        "<bash-input>ls</bash-input>",
        "<bash-stdout>a</bash-stdout>",
        BANNER + from_teammate("scout", "Found") + from_teammate("scout", '{"type":"idle_notification"}'),
        "<cross-session-message>Hello</cross-session-message>",
        notification("a1", result="a &lt; b", tool_use_id="t1"),
    ):
        log.say(text)
    log.attach("queued_command", commandMode="bash", prompt="ls", source_uuid="typed")
    log.attach("queued_command", commandMode="task-notification", prompt=notification("a1"))
    log.add("system", subtype="local_command", content="/cost")
    log.add("user", message="No object")
    return log


def responses():
    log = Log("responses")
    attribution = {"attributionSkill": "s", "attributionMcpServer": "claude.ai A b", "attributionPlugin": "p"}
    log.respond("m0", model="<synthetic>", streamCutCause="early")
    log.respond("m1", thinking_block("Hm"), diagnostics={"cache_miss_reason": {"type": "x"}}, requestRef="r")
    log.respond("m2", {"type": "redacted_thinking", "data": "abc"}, effort="low", write=3, write_1h=4, **attribution)
    steps = [token_counts(type="advisor_message", model="m"), token_counts(type="message", output=0)]
    usage = {"iterations": [*steps, {"type": "fallback_message"}], "speed": "fast", "inference_geo": "us"}
    log.respond("m3", {"type": "fallback", "trigger": {"category": "bio"}}, usage=usage)
    log.respond("m4", model="eu.anthropic.claude-4.5-sonnet", usage={"server_tool_use": {"web_search_requests": 1}})
    log.respond("m5", stop="refusal", output=0, input=-5)["message"]["stop_details"] = {"category": "cyber"}
    log.respond("m6", isAbortedMidStream=True, requestSessionId="origin")
    log.say("Your response above was cut off", isMeta=True)
    limit = {"status": "rejected", "rateLimitType": "five_hour", "resetsAt": 9}
    log.respond("m7", model="<synthetic>", isApiErrorMessage=True, apiErrorStatus=429, quotaLimits=limit)
    log.respond("m8", "No response requested.", model="<synthetic>")
    log.add("assistant", message=None)
    return log


def side_calls():
    log = Log("responses").subagent("model-calls")
    log.attach("model_call", source="compact", came={"usage": {"input_tokens": 2}})
    log.attach("model_call", source="compact", sent={"model": "m"})
    log.say("Summarise")
    log.attach("model_call", source="compact", came={"requestId": "r", "usage": {"input_tokens": 1}})
    return log


def tools():
    log, lines = Log("tools"), {"numLines": 1, "totalLines": 1}
    log.respond("m1", tool_block("t1", "mcp__db__ask", query={"a": 1}), tool_block(None, "Skill", name="x"))
    log.answer(None, [{"type": "tool_reference", "tool_name": "mcp__db__ask"}])
    log.answer("t1", "Stopped", toolCallEnded="stopped_by_user")
    log.answer("t2", "No", toolDenialKind="rule")
    log.answer("t3", "Interrupted by user")
    log.answer("t4", "Permission to use Bash was denied", is_error=True)
    log.answer("t5", "Exit 1", is_error=True)
    log.answer("t6", toolUseResult={"filePath": "a", "structuredPatch": [{"lines": ["+a", "-b"]}]})
    log.answer("t7", toolUseResult={"type": "create", "filePath": "b", "content": "a\n", "structuredPatch": []})
    log.answer("t8", toolUseResult={"gitOperation": {"commit": {"sha": "c"}, "pr": {"number": 1, "url": "u"}}})
    log.answer("t9", toolUseResult={"searchCount": 2, "durationSeconds": 0.5})
    edit = {"originalFile": "a\nb\n", "oldString": "a", "newString": "", "structuredPatch": []}
    log.answer("t10", toolUseResult=edit)
    log.answer("t11", toolUseResult={"file": {"filePath": "a", "content": "b", "startLine": 1} | lines})
    log.add("progress", data={"type": "bash_progress", "elapsedTimeSeconds": 2}, parentToolUseID="t12")
    log.answer("t12", "No", toolDenialKind="automode-blocked")
    advice = {"type": "advisor_tool_result", "tool_use_id": "s1", "content": {"text": "Go on"}}
    passes = {"iterations": [{"type": "message", "input_tokens": 2}, {"type": "message", "input_tokens": 3}]}
    log.respond("m2", tool_block("s1", "advisor") | {"type": "server_tool_use"}, advice, input=5, usage=passes)
    return log


def agents():
    log = Log("agents")
    log.call("t1", "Agent", prompt="Look", description="d", subagent_type="s", name="n", run_in_background=True)
    log.say("Look", isSidechain=True, parentUuid=None)
    log.respond("m-inline", isSidechain=True)
    log.add("system", isSidechain=True, parentUuid=None)
    details = {"status": "completed", "agentId": "a1", "content": [text_block("Seen")], "totalTokens": 9}
    log.answer("t1", [text_block("Seen")], is_error=False, toolUseResult=details)
    mate = {"status": "teammate_spawned", "name": "scout", "team_name": "crew"}
    answers = [
        ("Workflow", "Workflow launched", {"toolUseResult": {"runId": "wf_1"}}),
        ("Agent", "Spawned", {"toolUseResult": mate}),
        ("Agent", "Spawned successfully.\nagent_id: scout@crew", {}),
        ("Task", "Seen\nagentId: a2 (to resume)\n<usage>total_tokens: 3\ntool_uses: 2\nduration_ms: 1</usage>", {}),
        ("Task", "<tool_use_error>No such type", {"is_error": True}),
        ("TaskOutput", "<task_type>local_agent</task_type><task_id>a2</task_id><output>Seen</output>", {}),
        ("TaskOutput", "<task_type>local_bash</task_type>", {}),
    ]
    for number, (tool, text, fields) in enumerate(answers, 2):
        log.call(f"t{number}", tool, name="scout")
        log.answer(f"t{number}", text, **fields)
    log.say("Seen", origin={"kind": "peer", "handback": True, "senderTaskId": "a1", "handbackReportText": "Seen"})
    agent = log.subagent("a3", agentType="s", toolUseId="t1", spawnDepth=1, name="scout", teamName="crew")
    relay(log, agent.say(from_teammate("team-lead", "Count")), "t3")
    agent.say([{"type": "tool_result", "tool_use_id": "t3"}, text_block("<fork-boilerplate>Count")])
    agent.call("h1", "SubagentHandback", message="Three")
    agent.answer("h1", '{"success":true}')
    agent.call("s1", "SendMessage", to="team-lead", message="Three")
    agent.answer("s1")
    log.add("progress", data={"type": "agent_progress", "message": {"type": "system"}})
    log.add("progress", data={"type": "hook_progress"})
    return log, agent


def notes():
    log = Log("notes")
    log.attach("skill_listing", content="- prune: Cuts\n- graft: Joins", names=["prune"], isInitial=True)
    log.attach("skill_listing", content="- pick", isInitial=False)
    log.attach("agent_listing_delta", addedTypes=["Plan"], addedLines=["- Plan"], removedTypes=["Old"])
    log.attach("mcp_instructions_delta", addedNames=["a:b"], addedBlocks=["Text"], removedNames=["c"])
    log.attach("deferred_tools_delta", addedNames=["Monitor"], removedNames=["mcp__db__ask"])
    log.attach("deferred_tools_record", entries=[{"name": "Monitor"}])
    log.attach("invoked_skills", skills=[{"name": "prune", "content": "Cut"}])
    log.attach("nested_memory", path="CLAUDE.md", content={"content": "Rules"})
    log.attach("hook_success", hookEvent="SessionStart", hookName="SessionStart:resume", content="Hi")
    log.attach("hook_success", hookEvent="Stop", content="Bye")
    log.attach("hook_blocking_error", hookEvent="Stop", durationMs=1, blockingError={"command": "c"})
    log.add("system", subtype="compact_boundary", compactMetadata={"trigger": "auto", "preTokens": 9})
    log.add("system", subtype="microcompact_boundary")
    log.add("system", subtype="api_error", error={"status": 529}, retryInMs=1.5)
    log.add("system", subtype="stop_hook_summary", hookInfos=[{"command": "c", "durationMs": 1}])
    log.add("system", subtype="away_summary", content="We pruned.")
    log.add("system", subtype="away_summary")
    log.add("system", subtype="turn_duration", durationMs=5)
    log.add("queue-operation", operation="enqueue", content=notification("a1"))
    log.add("queue-operation", operation="enqueue", content="Typed")
    log.add("queue-operation", operation="dequeue")
    log.add("summary", summary="s", leafUuid="u")
    log.add("custom-title", customTitle="<system_instruction>Cut short")
    log.add("pr-link", prNumber=1, prUrl="u", prRepository="a/b")
    log.add("worktree-state", worktreeSession={"originalCwd": "/a", "worktreePath": "/b"})
    log.add("worktree-state")
    log.add("cost-state", totalCostUSD=1)
    log.add("file-history-delta")
    log.add("something-new")
    return log


def requests():
    log = Log("requests")
    tools = [{"name": "Bash"}, {"name": "mcp__db__ask", "defer_loading": True}, {"name": "DeferredToolPlaceholder"}]
    log.request("q1", "h1", shape={"system": [text_block("Be brief")], "tools": tools})
    log.respond("m1", requestRef="q1")
    log.attach("instructions", files=[{"path": "CLAUDE.md", "content": "Rules"}])
    log.say('<channel source="chat">Hello</channel>', isMeta=True, origin={"kind": "channel"})
    log.say('<scheduled-task name="nightly">Prune</scheduled-task>', turnPosition={"turnIndex": 2})
    log.say('<pasted_content id="1">Pasted</pasted_content id="1">')
    idle = from_teammate("scout", '{"type":"idle_notification","result":"Bye"}')
    log.say(from_teammate("scout", "Found") + idle + idle)
    return log


def commands():
    log = Log("commands")
    log.add("call-started", toolUseId="t1")
    log.call("t1", command="sed -i s/a/b/ a.py")
    diff = {"files": [{"filePath": "/a.py", "hunks": [{"lines": ["-a", "+b"]}]}], "changedFiles": ["/a.py", "/b.py"]}
    log.answer("t1", toolUseResult={"bashEditDiff": diff}, permissionDecision={"source": "user_temporary"})
    log.shell("cd shop && git commit -m One && git push", "[main 1a2b3c4] One")
    log.shell("git commit -qF - <<'EOF'\nTwo\nEOF\ngit log --oneline", "5d6e7f8 Two")
    log.shell("git commit -qm Three && make", "Exit code 2", is_error=True)
    log.call("t2", "Edit")
    patch = [{"newStart": 1, "lines": ["-a", "+\u201cb\u201d"]}]
    log.answer(
        "t2", toolUseResult={"originalFile": "a", "oldString": "a", "newString": '"b"', "structuredPatch": patch}
    )
    return log


def capture():
    log = Log("captured")
    log.respond("m1")
    log.answer("t1")
    records = as_capture(log.records, "t0")
    records[1]["tool_result_meta"] = [{"id": "t0"}, {"id": "t1", "call_ended": "ok"}]
    task = {"type": "system", "task_id": "a2", "tool_use_id": "t0"}
    return [
        {"type": "system", "subtype": "init", "session_id": "captured", "claude_code_version": "2.1.1"},
        *records,
        task | {"subtype": "task_started", "task_type": "local_agent", "spawn_depth": 1},
        task | {"subtype": "task_started", "task_type": "local_bash"},
        task | {"subtype": "task_notification", "status": "completed", "usage": {"total_tokens": 4}},
        {"type": "rate_limit_event", "rate_limit_info": {"status": "allowed", "utilization": 0.5}},
        {"type": "result", "total_cost_usd": 1, "model_usage_since_last_result": {"m": {"costUSD": 1}}},
    ]


def long_chains():
    """More links than the parser remembers."""
    log, side = Log("chains"), Log("chains").subagent("model-calls")
    log.say("No call asked for this", isSidechain=True)
    for _ in range(520):
        log.add("mode", isSidechain=True)
    log.add("mode", isSidechain=True, uuid=None, timestamp="2026-01-01T00:00:00Z")
    for _ in range(70):
        side.attach("model_call", sent={"model": "m"})
    return {file.relative_path: file.records for file in (log, side)}


def every_log():
    """Each file's records, by its path."""
    logs = [speakers(), responses(), side_calls(), tools(), *agents(), notes(), requests(), commands()]
    return {log.relative_path: log.records for log in logs} | {"run.jsonl": capture()}


def every_side_file():
    _, agent = agents()
    journal = [{"type": "started"}, {"type": "result", "agentId": "a4", "result": {"trees": 3}}]
    return {
        agent.relative_path.replace(".jsonl", ".meta.json"): [agent.meta],
        "-work-orchard/agents/subagents/workflows/wf_1/journal.jsonl": [{}, *journal],
        "-work-orchard/agents/tool-results/big.txt": [],
    }


def parse(logs, side_files):
    from ccetl.formats.claude_code.files import parse_log, parse_side_file
    from ccetl.formats.rows import Rows

    rows = Rows()
    for file_id, (path, records) in enumerate(logs.items()):
        parse_log(jsonl(records) + b"cut\n", file_id=file_id, path=path, offset=0, carry="", rows=rows)
    for file_id, (path, records) in enumerate(side_files.items(), len(logs)):
        parse_side_file(jsonl(records), file_id=file_id, path=path, rows=rows)
    return rows


def digests():
    """By table and column, so that a change shows where it is."""
    return {
        f"{table}.{column}": sha256(json.dumps(values, default=bytes.hex).encode()).hexdigest()[:12]
        for table, rows in vars(parse(every_log() | long_chains(), every_side_file())).items()
        if rows
        for column, values in zip(rows[0]._fields, zip(*rows, strict=True), strict=True)
    }
