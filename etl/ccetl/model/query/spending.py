"""The questions that need only what each call spent, which is resolved in a quarter of the time of everything."""

import re

from ccetl.model.query.library import Views, shipped_views

# The columns of `usage` that do not wait for turns, agents, repositories, estimates or the causes of cache misses.
COLUMNS = (
    *("source", "project", "session_id", "agent_id", "thread_id", "client", "ts", "call_id", "call_type"),
    *("model", "canonical_model", "git_branch", "version", "is_fast", "effort"),
    *("attributed_skill", "attributed_mcp_server", "attributed_plugin"),
    *("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens", "context_tokens", "web_searches"),
    *("cache_write_5m_tokens", "cache_write_1h_tokens", "output_is_final", "cost_usd", "is_list_price"),
    *("input_rate", "output_rate", "cache_read_rate", "cache_write_5m_rate", "cache_write_1h_rate", "web_search_rate"),
)


def asks_only_spending(sql: str) -> bool:
    """For ccetl's own SQL, in which every column that matters is named. A mistake fails to bind, and gives no row."""
    views, code = shipped_views(), re.sub("--.*", "", sql)
    read = set(re.findall(r"(?:from|join) (\w+)", code)) & views.keys()
    words = set(re.findall(r"\w+", code))
    needs_more = (words & views["usage"].columns.keys()).difference(COLUMNS) or "_cache_totals" in words
    return read == {"usage"} and not needs_more


def with_narrow_usage(views: Views) -> Views:
    return {**views, "usage": views["usage"].with_query(f"select {', '.join(COLUMNS)} from _priced_calls")}
