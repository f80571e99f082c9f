"""The tables that every export holds."""

from ccetl.model.query.library import shipped_views

# The other entities follow from these, or are text, or are about one machine's log files or one account's limits.
TABLES = (
    *("events", "messages", "content_blocks", "tool_calls", "usage", "subagents", "sessions", "turns", "runs"),
    "threads",
    "compactions",
    "api_errors",
    "hook_events",
    "carried_results",
    "subagent_timeline",
    "event_shapes",
    "file_changes",
    "git_operations",
    "rate_limits",
    "repriced_subagents",
    "commits",
)


def exported_name(table: str, column: str) -> str:
    """A hashed column's stand-in is in every export, with or without the text."""
    return f"{column}_id" if column in shipped_views()[table].named_in("exports hashed") else column
