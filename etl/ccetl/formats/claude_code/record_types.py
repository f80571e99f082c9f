"""The record types that ccetl has met."""

from ccetl.formats.fields import Record, as_text

# These give rows beyond `events`.
INTERPRETED = frozenset(
    {"user", "assistant", "attachment", "system", "result", "queue-operation"}
    | {"summary", "ai-title", "custom-title", "pr-link", "cost-state", "worktree-state", "rate_limit_event", "progress"}
    | {"api-request", "api-request-shape", "call-started"}
)
# These mostly repeat what other lines say, or hold the client's own state.
PASSIVE = frozenset(
    {"progress", "api-request", "api-request-blob", "api-request-route", "api-request-shape", "call-started"}
    | {"file-history-snapshot", "last-prompt", "mode", "permission-mode", "tools-used", "atis-latch", "agent-name"}
    | {"bridge-session", "worktree-state", "fork-context-ref", "file-history-delta", "tool_progress"}
    | {"rate_limit_event", "prompt_suggestion", "conversation_reset", "stream_event"}
    | {"declined-call", "agent-setting", "agent-color", "tag", "content-replacement", "attribution-snapshot"}
    | {"relocated", "continued-in", "frame-link", "memory-mode", "isolation-latch"}
)
KNOWN = INTERPRETED | PASSIVE
_DISTINCTIVE = KNOWN - {"tag", "relocated"}  # Any program could give its records these two types.
CATEGORIES: dict[str | None, str] = {
    **dict.fromkeys(INTERPRETED, "metadata"),
    **dict.fromkeys(PASSIVE, "bookkeeping"),
    **dict.fromkeys(("user", "assistant"), "conversation"),
}


def session_id_of(record: Record) -> str | None:
    return as_text(record.get("sessionId")) or as_text(record.get("session_id"))


def is_log_record(record: Record) -> bool:
    """The client's other files name sessions too, but only logs give each record a type."""
    record_type = as_text(record.get("type"))
    return record_type is not None and (record_type in _DISTINCTIVE or session_id_of(record) is not None)


def stands_alone(record: Record) -> bool:
    """`progress` embeds whole messages, which name no session, and must not pass for records when it is cut."""
    may_be_embedded = record.get("type") in ("user", "assistant", "attachment", "system", "result")
    return is_log_record(record) and (session_id_of(record) is not None or not may_be_embedded)
