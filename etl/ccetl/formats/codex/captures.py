"""Saved output of `codex exec --json`. It has no model, time, directory or prompt, and its usage is a running total.

Two runs of a thread can look alike until their usage comes. So every line is a line of its turn's call, and the rule
for a gateway's reused ids tells the calls apart.
"""

from ccetl.formats.codex import calls, messages, tool_calls, turns
from ccetl.formats.codex.line import Line
from ccetl.formats.fields import Record, as_count, as_record, as_text

_TEXTS = {"agent_message": "text", "plan": "text", "reasoning": "thinking"}


def interpret(line: Line, record_type: str | None, own_key: int) -> None:
    """The line's thread gives way to a rollout. How the run ended is kept all the same, under `own_key`."""
    carry, record = line.carry, line.payload
    if record_type in ("thread.started", "turn.started"):
        turns.begin(carry, f"{line.identity.thread_id or line.where[0]}/0")
        carry.last_answer, carry.step_offset = None, line.where[1]
    elif record_type == "item.completed":
        _add_item(line, as_record(record.get("item")))
    elif record_type in ("turn.completed", "turn.failed"):
        usage = as_record(record.get("usage"))
        if usage:
            calls.add_captured_line(line, usage)
            carry.total = [as_count(usage.get("input_tokens")), as_count(usage.get("output_tokens"))]
        file_id, byte_offset, _, ts = line.where
        line.where = file_id, byte_offset, own_key, ts
        _add_run(line, usage, has_failed=record_type == "turn.failed")


def _add_item(line: Line, item: Record) -> None:
    item_type, text = as_text(item.get("type")) or "", as_text(item.get("text"))
    if item_type in _TEXTS:
        messages.add_captured_text(line, calls.add_captured_line(line), _TEXTS[item_type], text or "")
        if item_type == "agent_message":
            line.carry.last_answer = text
    elif tool := _tool_of(item):
        line.carry.web_searches += item_type == "web_search" and tool[2].get("type", "search") == "search"
        tool_calls.add_whole_call(line, calls.add_captured_line(line), item, *tool)


def _tool_of(item: Record) -> tuple[str, str | None, Record] | None:
    match item.get("type"):
        case "command_execution" | "file_change" | "mcp_tool_call":
            return tool_calls.call_in(item)
        case "web_search":
            return "web_search", None, {"query": item.get("query")} | as_record(item.get("action"))
        case "collab_tool_call":
            asked = {"message": item.get("prompt"), "ids": item.get("receiver_thread_ids")}
            return as_text(item.get("tool")) or "", None, asked
        case "todo_list":
            return "update_plan", None, {"plan": item.get("items")}
    return None


def _add_run(line: Line, usage: Record, *, has_failed: bool) -> None:
    read, written = as_count(usage.get("cached_input_tokens")), as_count(usage.get("cache_write_input_tokens"))
    failure = as_text(as_record(line.payload.get("error")).get("message"))
    line.add_note(
        "run",
        f"{line.identity.thread_id} {line.carry.total}" if usage else line.name_in_turn("failure", failure or ""),
        subtype="error" if has_failed else "success",
        is_error=has_failed,
        is_running_total=bool(usage),
        input_tokens=max(as_count(usage.get("input_tokens")) - read - written, 0),
        output_tokens=as_count(usage.get("output_tokens")),
        cache_read_tokens=read,
        cache_write_tokens=written,
        result=failure or line.carry.last_answer,
    )
