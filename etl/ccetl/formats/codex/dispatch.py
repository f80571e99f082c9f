"""Sends a record to the code that understands its type."""

from collections.abc import Callable

from ccetl.formats.codex import agents, calls, messages, notes, tool_calls, turns
from ccetl.formats.codex.line import Line
from ccetl.formats.fields import Record, as_record

Kind = tuple[str | None, str | None]  # A record's type and subtype.


def interpret(line: Line, kind: Kind, record: Record) -> None:
    if follow := _STATE_UPDATERS.get(kind):
        follow(line)
    elif turns.is_imported(line.carry) or (line.identity.is_subagent and turns.is_parents(line, record)):
        if kind == ("event_msg", "token_count"):
            calls.follow_total(line)
    elif add := _ADDERS.get(kind):
        add(line)


def _add_token_count(line: Line) -> None:
    calls.add_token_count(line)
    notes.add_rate_limits(line)


def _add_completed_item(line: Line) -> None:
    """Newer clients write these in place of most other events."""
    item = as_record(line.payload.get("item"))
    match item.get("type"):
        case "UserMessage":
            messages.add_user_item(line, item)
        case "CommandExecution" | "FileChange" | "McpToolCall":
            tool_calls.add_ending(line, item)
        case "Extension" if item.get("kind") == "web.search":
            tool_calls.add_ending(line, item)
        case "EnteredReviewMode":
            messages.add_review(line, item)
        case "SubAgentActivity":
            agents.add_activity(line, item)


def _each(record_type: str, subtypes: str, handle: Callable[[Line], None]) -> dict[Kind, Callable[[Line], None]]:
    return {(record_type, subtype): handle for subtype in subtypes.split()}


# These update the parser's state and emit no rows, so they also run on the lines that a fork copied from its parent.
_STATE_UPDATERS: dict[Kind, Callable[[Line], None]] = {
    ("turn_context", None): turns.follow_context,
    ("event_msg", "thread_settings_applied"): turns.follow_settings,
    **_each("event_msg", "task_started turn_started", turns.follow_turn),
}
_ADDERS: dict[Kind, Callable[[Line], None]] = {
    ("token_usage_record", None): calls.add_usage_record,
    ("compacted", None): notes.add_compaction,
    ("inter_agent_communication", None): messages.add_agent_message,
    ("response_item", "message"): messages.add_message,
    ("response_item", "agent_message"): messages.add_agent_message,
    ("response_item", "reasoning"): messages.add_reasoning,
    **_each("response_item", "function_call custom_tool_call local_shell_call tool_search_call", tool_calls.add_call),
    **_each("response_item", "web_search_call image_generation_call", tool_calls.add_call),
    **_each("response_item", "function_call_output custom_tool_call_output tool_search_output", tool_calls.add_output),
    ("event_msg", "token_count"): _add_token_count,
    ("event_msg", "item_completed"): _add_completed_item,
    ("event_msg", "user_message"): messages.add_user_message,
    ("event_msg", "turn_aborted"): messages.add_interrupt,
    ("event_msg", "entered_review_mode"): lambda line: messages.add_review(line, line.payload),
    ("event_msg", "thread_rolled_back"): notes.add_rollback,
    ("event_msg", "thread_name_updated"): notes.add_title,
    ("event_msg", "error"): lambda line: notes.add_error(line, line.payload),
    ("event_msg", "sub_agent_activity"): lambda line: agents.add_activity(line, line.payload),
    **_each("event_msg", "task_complete turn_complete", notes.add_turn_end),
    **_each(
        "event_msg",
        "exec_command_end patch_apply_end mcp_tool_call_end",
        lambda line: tool_calls.add_ending(line, line.payload),
    ),
}
