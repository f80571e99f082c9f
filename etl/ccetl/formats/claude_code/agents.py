"""What lines and side files say about subagents.

spawn             a call that starts an agent or a workflow; `status` is "background" if it asked for that
receipt           that call's answer when the agent goes on in the background; a teammate's has `team_name`
result            that call's answer otherwise; `status` is "completed", or the tool's outcome
meta              an agent's meta.json, or a capture's `task_started`
brief             in an agent's own thread, a message that starts a round of work
hand_back         an agent's `SubagentHandback` call, or its `StructuredOutput`
hand_back_answer  whether it was "accepted" or "refused"
message           a `SendMessage` call to an agent; `status` is "to_lead" for a teammate's report
enqueued          a notification that joined a queue
announced         a capture's `task_notification`
notification      a notification that reached a thread
peer_report       a handed-back report that reached a thread
teammate_report   a teammate's message or last words that reached a thread, from `agent_name`
task_output       a report that a thread fetched with `TaskOutput`
journal           a report that reached a workflow
"""

import html
import re
from collections.abc import Sequence
from typing import Any

from ccetl.formats.claude_code import teams
from ccetl.formats.claude_code.line import Line
from ccetl.formats.fields import Record, as_count, as_json, as_record, as_text, as_whole, text_of
from ccetl.formats.recent import remember
from ccetl.formats.rows import AgentEvent, key_of

_SPAWNING_TOOLS = ("Task", "Agent", "Workflow")
TOOLS = frozenset({*_SPAWNING_TOOLS, "SubagentHandback", "StructuredOutput", "SendMessage", "TaskOutput"})

_RECEIPT = ("Async agent launched", "Workflow launched", "Spawned successfully")
_AGENT_ID_LINE = re.compile(r"^agentId: (\w+) \(", re.MULTILINE)
_TEAMMATE_ID_LINE = re.compile(r"^agent_id: (\S+@\S+)", re.MULTILINE)
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#39);")  # Not HTML's many others: older clients escaped nothing.
_USAGE = re.compile(r"<usage>\s*<?(?:total|subagent)_tokens\D{1,3}(\d+)\D+(\d+)\D+(\d+)")  # As tags or as lines.
_ACCEPTED = re.compile(r'"success"\s*:\s*true')


def add_call(line: Line, tool_use_id: str, tool_name: str, arguments: Record) -> None:
    line.carry.awaited_tools[tool_use_id] = tool_name
    if tool_name in _SPAWNING_TOOLS:
        prompt = as_text(arguments.get("prompt"))
        line.threads.open_call(tool_use_id, prompt)
        _add(
            line,
            "spawn",
            tool_use_id,
            tool_use_id=tool_use_id,
            status="background" if arguments.get("run_in_background") is True or tool_name == "Workflow" else None,
            text=prompt,
            agent_type=as_text(arguments.get("subagent_type")),
            agent_name=as_text(arguments.get("name")),
            description=as_text(arguments.get("description")),
            model=as_text(arguments.get("model")),
        )
    elif tool_name == "StructuredOutput" and line.thread.is_subagent:
        _add(line, "hand_back", tool_use_id, tool_use_id=tool_use_id, text=as_json(arguments).decode())
    elif tool_name == "SubagentHandback":
        _add(line, "hand_back", tool_use_id, tool_use_id=tool_use_id, text=as_text(arguments.get("message")))
    elif tool_name == "SendMessage":
        recipient, text = teams.sent_message(arguments)
        status = "to_lead" if text and recipient and recipient.partition("@")[0] == teams.LEAD else None
        _add(line, "message", tool_use_id, tool_use_id=tool_use_id, agent_id=recipient, status=status, text=text)


def add_result(line: Line, tool_use_id: str, outcome: str, text: str, details: Record) -> None:
    tool_name = line.carry.awaited_tools.pop(tool_use_id, None)
    if tool_name in ("SubagentHandback", "StructuredOutput"):
        is_accepted = outcome == "ok" and (tool_name == "StructuredOutput" or _ACCEPTED.search(text))
        answer = "accepted" if is_accepted else "refused"
        _add(line, "hand_back_answer", tool_use_id, tool_use_id=tool_use_id, status=answer, text=text)
    elif tool_name == "TaskOutput":
        _add_task_output(line, tool_use_id, text, as_record(details.get("task")))
    elif tool_name in _SPAWNING_TOOLS or ("agentId" in details and "status" in details):
        line.threads.close_call(tool_use_id)
        named_in_text = _AGENT_ID_LINE.findall(text)
        agent_id = as_text(details.get("agentId")) or (named_in_text[-1] if named_in_text and not details else None)
        status = as_text(details.get("status"))
        ids = {"tool_use_id": tool_use_id, "agent_id": agent_id, "workflow_run_id": as_text(details.get("runId"))}
        if outcome == "ok" and (teammate := _spawned_teammate(text, details)):
            name, _, team = teammate.partition("@")
            agent_id = None if agent_id == teammate else agent_id
            _add(line, "receipt", tool_use_id, **ids | {"agent_id": agent_id}, agent_name=name, team_name=team)
        elif outcome == "ok" and (text.startswith(_RECEIPT) or (status or "").endswith(("_launched", "_spawned"))):
            _add(line, "receipt", tool_use_id, **ids)
        else:
            status = (status or "ok") if outcome == "ok" else outcome
            if text.startswith("<tool_use_error>"):
                status = "invalid"
            figures = [details.get(name) for name in ("totalTokens", "totalToolUseCount", "totalDurationMs")]
            report, reported = text_of(details.get("content")) or text, _reported(figures if details else _usage(text))
            _add(line, "result", tool_use_id, **ids, status=status, text=report, **reported)


def add_message(line: Line, kind: str, text: str, origin: Record, message_id: str) -> None:
    is_report = kind == "notification" or bool(origin.get("handback"))
    if kind == "notification":
        add_notifications(line, "notification", text, message_id)
    elif is_report:
        sender = as_text(origin.get("senderTaskId") or origin.get("from"))
        report = as_text(origin.get("handbackReportText"))
        _add(line, "peer_report", message_id, agent_id=sender, status="completed", text=report)
    elif kind == "agent_message" and (received := list(teams.received_messages(text))):
        _add_teammate_messages(line, received, message_id)
        return
    # A child's report starts a new round only by waking an agent that had ended its turn.
    is_brief = line.thread.has_ended_turn if is_report else kind in ("agent_prompt", "agent_message")
    if is_brief and line.thread.is_subagent:
        _add(line, "brief", message_id, text=text)


def add_notifications(line: Line, event: str, text: str, message_id: str) -> None:
    """The body is not well-formed XML: a report can hold any tag, so only what precedes it is searched for others."""
    for number, body in enumerate(re.split(r"(?:^|</task-notification>\s*)<task-notification>", _from_first(text))):
        head, has_result, rest = body.partition("<result>")
        report = _unescape(rest.rpartition("</result>")[0] or rest) if has_result else None
        for task_id in re.findall(r"<task-id>([^<]+)</task-id>", head):
            fields = {"tool_use_id": _tag(head, "tool-use-id"), "status": _tag(head, "status"), "text": report}
            identity, reported = f"{message_id} {number} {task_id}", _reported(_usage(body))
            _add(line, event, identity, agent_id=task_id.strip(), **fields, **reported)


def add_capture_event(line: Line, subtype: str) -> None:
    record = line.record
    ids = {"agent_id": as_text(record.get("task_id")), "tool_use_id": as_text(record.get("tool_use_id"))}
    if subtype == "task_notification":
        is_report = record.get("summary_is_report") is True or "report_message_uuids" in record
        text = as_text(record.get("summary")) if is_report else None
        usage, status = as_record(record.get("usage")), as_text(record.get("status"))
        reported = _reported([usage.get(name) for name in ("total_tokens", "tool_uses", "duration_ms")])
        _add(line, "announced", line.original_id(), **ids, status=status, text=text, **reported)
    elif record.get("task_type") == "local_agent":
        _add(
            line,
            "meta",
            line.original_id(),
            **ids,
            status="background" if record.get("is_backgrounded") is True else None,
            agent_type=as_text(record.get("subagent_type")),
            description=as_text(record.get("description")),
            depth=as_count(record.get("spawn_depth")) or None,
        )


def add_meta_file(line: Line, agent_id: str | None) -> None:
    meta = line.record
    _add(
        line,
        "meta",
        str(line.where),
        agent_id=agent_id,
        tool_use_id=as_text(meta.get("toolUseId")),
        status=as_text(meta.get("requestShape")),
        agent_type=as_text(meta.get("agentType")),
        agent_name=as_text(meta.get("name")),
        team_name=as_text(meta.get("teamName")),
        description=as_text(meta.get("description")),
        parent_agent_id=as_text(meta.get("parentAgentId")),
        depth=as_count(meta.get("spawnDepth")) or None,
    )


def add_journal_entry(line: Line, workflow_run_id: str | None) -> None:
    entry, result = line.record, line.record.get("result")
    if entry.get("type") == "result":
        _add(
            line,
            "journal",
            f"{workflow_run_id} {line.original_id()}",
            agent_id=as_text(entry.get("agentId")),
            status="completed",
            text=as_text(result) if result is None or type(result) is str else as_json(result).decode(),
            workflow_run_id=workflow_run_id,
        )


def _spawned_teammate(text: str, details: Record) -> str | None:
    """Its `name@team`. Inside a subagent's file, a receipt is only text."""
    if details.get("status") != "teammate_spawned":
        named = _TEAMMATE_ID_LINE.search(text) if text.startswith("Spawned successfully") else None
        return named[1] if named else None
    name, team = as_text(details.get("name")), as_text(details.get("team_name"))
    return f"{name}@{team}" if name and team else as_text(details.get("teammate_id") or details.get("agent_id"))


def _add_teammate_messages(line: Line, received: list[teams.Message], message_id: str) -> None:
    bodies = [message.body for message in received if message.body and not message.is_idle_signal]
    if bodies and line.thread.is_subagent:
        _add(line, "brief", message_id, text="\n".join(bodies))
    reporting = line.carry.reporting_teammates
    for number, (sender, body, is_idle_signal) in enumerate(received):
        if not sender or sender == teams.LEAD:
            continue
        if is_idle_signal and sender in reporting:
            del reporting[sender]  # It has sent its report itself, so its last words are only a remark.
        elif body:
            if not is_idle_signal:
                remember(reporting, sender, None)
            _add(line, "teammate_report", f"{message_id} {number}", agent_name=sender, status="completed", text=body)


def _add_task_output(line: Line, tool_use_id: str, text: str, task: Record) -> None:
    head, _, output = text.partition("<output>")
    if (task.get("task_type") or _tag(head, "task_type")) == "local_agent":
        _add(
            line,
            "task_output",
            tool_use_id,
            agent_id=as_text(task.get("task_id")) or _tag(head, "task_id"),
            status=as_text(task.get("status")) or _tag(head, "status"),
            text=as_text(task.get("result") or task.get("output")) or output.rpartition("</output>")[0].strip() or None,
        )


def _usage(text: str) -> Sequence[object]:
    match = _USAGE.match(text, max(text.rfind("<usage>"), 0))
    return match.groups() if match else (None, None, None)


def _reported(figures: Sequence[object]) -> Record:
    names = "reported_tokens", "reported_tool_calls", "reported_duration_ms"
    return dict(zip(names, map(as_whole, figures), strict=True))


def _unescape(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _from_first(text: str) -> str:
    return text[max(text.find("<task-notification>"), 0) :]


def _tag(text: str, name: str) -> str | None:
    match = re.search(f"<{name}>([^<]*)</{name}>", text)
    return match and match[1].strip()


def _add(line: Line, event: str, identity: str, **fields: Any) -> None:
    line.rows.agent_events.append(AgentEvent(*line.where, key_of(f"{event} {identity}"), event, **fields))
