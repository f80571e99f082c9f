"""What rollouts say about subagents, as the events of `stored.agent_events`. Every agent runs in the background."""

from typing import Any

from ccetl.formats.codex.line import Line
from ccetl.formats.fields import Record, as_record, as_text, record_in, text_of
from ccetl.formats.recent import remember
from ccetl.formats.rows import AgentEvent, key_of

_ENDINGS = {"completed": "completed", "errored": "failed", "interrupted": "interrupted", "shutdown": "killed"}
_FINAL_ANSWER = "Message Type: FINAL_ANSWER"
_FAILED_ANSWER = "Agent errored:"


def add_own_header(line: Line) -> None:
    me = line.identity
    if me.agent_id:
        parent = me.parent_id if me.parent_id != me.session_id or (me.depth or 1) > 1 else None
        facts = {"agent_type": me.role, "agent_name": me.nickname, "parent_agent_id": parent, "depth": me.depth}
        _add(line, "meta", me.agent_id, agent_id=me.agent_id, status="background", **facts)


def add_call(line: Line, call_id: str, action: str | None, arguments: Record) -> None:
    text = as_text(arguments.get("message")) or text_of(arguments.get("items")) or None
    if action == "spawn":
        name = as_text(arguments.get("task_name"))
        facts = {"agent_type": as_text(arguments.get("agent_type")), "agent_name": name, "description": name}
        _add(line, "spawn", call_id, tool_use_id=call_id, status="background", text=text, **facts)
    elif action == "message":
        recipient = _agent_id(line, arguments.get("target") or arguments.get("id"))
        _add(line, "message", call_id, tool_use_id=call_id, agent_id=recipient, text=text)


def add_result(line: Line, call_id: str, action: str | None, text: str) -> None:
    answer = record_in(text)
    if action != "spawn":
        for agent, status in as_record(answer.get("status")).items():
            _add_ending(line, "task_output", f"{call_id} {agent}", agent, status)
    elif agent_id := as_text(answer.get("agent_id")):
        _add(line, "receipt", call_id, tool_use_id=call_id, agent_id=agent_id)
    elif not answer:
        _add(line, "result", call_id, tool_use_id=call_id, status="invalid", text=text)


def add_activity(line: Line, activity: Record) -> None:
    """Where a spawn answers with a path alone, this names the agent."""
    call_id = as_text(activity.get("event_id") or activity.get("id"))
    agent_id, path = as_text(activity.get("agent_thread_id")), as_text(activity.get("agent_path"))
    if agent_id and path:
        remember(line.carry.agent_ids, path, agent_id)
    if agent_id and call_id and activity.get("kind") == "started":
        _add(line, "receipt", call_id, tool_use_id=call_id, agent_id=agent_id)


def add_brief(line: Line, name: str, text: str) -> None:
    if line.identity.agent_id:
        _add(line, "brief", name, text=text)


def add_notification(line: Line, name: str, text: str) -> None:
    news = record_in(text.strip().removeprefix("<subagent_notification>").removesuffix("</subagent_notification>"))
    _add_ending(line, "notification", name, news.get("agent_path") or news.get("agent_id"), news.get("status"))


def add_mail(line: Line, name: str, text: str) -> str:
    """A message from another agent. Returns its kind."""
    body = text.partition("Payload:\n")[2]
    if text.startswith(_FINAL_ANSWER):
        status = {"errored" if body.startswith(_FAILED_ANSWER) else "completed": body}
        _add_ending(line, "notification", name, line.payload.get("author"), status)
        return "notification"
    if line.identity.agent_id and not line.carry.calls_ended:
        add_brief(line, name, body or text)
        return "agent_prompt"
    return "agent_message"


def _add_ending(line: Line, event: str, name: str, agent: object, status: object) -> None:
    """A status is a word, or a word that holds a text."""
    word, text = next(iter(as_record(status).items()), (as_text(status) or "", None))
    if word in _ENDINGS:
        _add(line, event, name, agent_id=_agent_id(line, agent), status=_ENDINGS[word], text=as_text(text))


def _agent_id(line: Line, id_or_path: object) -> str | None:
    name = as_text(id_or_path)
    return name and line.carry.agent_ids.get(name, name)


def _add(line: Line, event: str, name: str, **fields: Any) -> None:
    line.rows.agent_events.append(AgentEvent(*line.where, key_of(f"{event} {name}"), event, **fields))
