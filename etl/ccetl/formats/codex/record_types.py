"""The kinds of record that Codex writes. Most are told apart by their payload's type, which is their subtype here."""

from ccetl.formats.fields import Record, as_text

_ITEMS = {
    "conversation": """
        message agent_message reasoning function_call function_call_output custom_tool_call custom_tool_call_output
        local_shell_call web_search_call tool_search_call tool_search_output image_generation_call""",
    "bookkeeping": """
        ghost_snapshot compaction compaction_summary context_compaction configuration_update additional_tools""",
}
_EVENTS = {
    "conversation": "user_message",
    "metadata": """
        token_count task_started turn_started task_complete turn_complete turn_aborted item_completed error
        thread_settings_applied thread_name_updated exec_command_end patch_apply_end mcp_tool_call_end
        sub_agent_activity entered_review_mode thread_rolled_back""",
    # These repeat what a response item says, or hold the client's own state.
    "bookkeeping": """
        agent_message agent_reasoning agent_reasoning_raw_content context_compacted
        exited_review_mode thread_goal_updated undo_completed web_search_end image_generation_end
        view_image_tool_call guardian_assessment dynamic_tool_call_request dynamic_tool_call_response
        collab_agent_spawn_end collab_agent_interaction_end collab_waiting_end collab_close_end collab_resume_end
        raw_response_completed dynamic_tools_updated""",
}
_OTHERS = {
    "conversation": "inter_agent_communication",
    "metadata": "session_meta turn_context token_usage_record compacted",
    "bookkeeping": "world_state inter_agent_communication_metadata retained_context security_risk_score realtime_item",
}
# What `codex exec --json` prints. These have no payload.
CAPTURED: dict[str | None, str] = {
    "item.completed": "conversation",
    **dict.fromkeys(["thread.started", "turn.started", "turn.completed", "turn.failed", "error"], "metadata"),
    **dict.fromkeys(["item.started", "item.updated"], "bookkeeping"),
}

TYPES_WITH_SUBTYPES = ("response_item", "event_msg")
CATEGORIES: dict[tuple[str | None, str | None], str] = {
    **{("response_item", name): category for category, names in _ITEMS.items() for name in names.split()},
    **{("event_msg", name): category for category, names in _EVENTS.items() for name in names.split()},
    **{(name, None): category for category, names in _OTHERS.items() for name in names.split()},
    **{(name, None): category for name, category in CAPTURED.items()},
}


def is_log_record(record: Record) -> bool:
    record_type = as_text(record.get("type"))
    if record_type in CAPTURED:
        return record_type != "error"  # Any program can write that.
    is_known = record_type in TYPES_WITH_SUBTYPES or (record_type, None) in CATEGORIES
    return is_known and type(record.get("payload")) is dict
