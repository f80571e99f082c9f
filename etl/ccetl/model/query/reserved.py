"""The names that a user's view cannot have. The list never grows: a later name may already be someone's own."""

_NAMES = """
    activity_by_hour api_errors_by_day bash_programs cache_by_day cache_by_model cache_by_project cache_by_session
    cache_lifetime_what_if cache_miss_causes cache_misses compactions content_blocks context_by_call
    cost_by_agent_type cost_by_block cost_by_branch cost_by_model cost_by_project cost_by_pull_request
    cost_by_session cost_reconciliation costly_tool_results coverage_categories coverage_content coverage_keys
    coverage_keys_by_type coverage_speakers coverage_subtypes coverage_types daily_usage daily_usage_by_model events
    file_activity files first_call_spread first_calls hook_runs load_health mcp_tools messages monthly_usage
    peak_context repeated_failures round_trips_per_prompt runs sessions skills_and_commands subagent_deliveries
    subagent_timeline subagents sync_runs tool_calls tool_errors tool_frequency tool_reconciliation tools_by_day
    tools_by_thread turns usage usage_reconciliation usage_summary version_changes version_spans weekly_usage
"""
RESERVED = frozenset(_NAMES.split())
