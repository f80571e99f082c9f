-- The tool calls of Claude Code that advice looks at, with what it cost to carry their results.
--
-- grain: tool_call_id
-- reused: it fetches targets from the stored lines, and sorts every model call.

select
    tools.tool_call_id,
    tools.session_id,
    tools.thread_id,
    tools.position,
    tools.block_number,
    tools.tool_kind,
    tools.tool_action,
    tools.mcp_server,
    tools.outcome,
    tools.result_chars,
    tools.target,
    carried.estimated_tokens,
    carried.later_calls,
    carried.estimated_cost_usd
from tool_calls as tools
left join carried_results as carried on tools.tool_call_id = carried.tool_call_id
where
    tools.client in (select clients.client from clients where clients.has_advice)
    and (tools.tool_kind in ('read', 'edit', 'mcp') or tools.tool_action = 'skill' or tools.result_chars > 16000)
