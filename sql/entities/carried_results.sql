-- What did later calls pay to carry each tool result in their prompts?
--
-- This is an estimate, made as costly_tool_results says. A filter picks the results, each with all of its later calls.
--
-- main: tool_call_id, estimated_cost_usd, estimated_tokens, later_calls, session_id
-- grain: tool_call_id
-- dated by: ts
-- exports: tool_call_id, source, project, session_id, agent_id, thread_id, client
-- column tool_call_id: The tool call. It joins to tool_calls.
-- columns: source, project
-- column session_id: The session where it first happened.
-- columns: agent_id
-- column ts: When the tool was called.
-- columns: thread_id, client
-- column estimated_tokens: The result's characters, divided by four.
-- column later_calls: Calls that had it in their prompt.
-- column estimated_cost_usd: What the priced ones paid for it. Null if none has a price.
-- column unpriced_calls: Later calls whose cost is unknown.

with rated as (
    select
        call_id,
        thread_id,
        compactions_before,
        position,
        case when cache_read_tokens + cache_write_tokens = 0 then input_rate else cache_read_rate end as later_rate,
        case
            when cache_write_1h_tokens > cache_write_5m_tokens then cache_write_1h_rate
            when cache_write_tokens > 0 then cache_write_5m_rate
            else input_rate
        end as first_rate
    from _priced_calls
    where call_type = 'response'
),

-- Running totals from the end of each stretch between compactions, so that the work grows only with its length.
carriers as (
    select
        call_id,
        coalesce(first_rate - later_rate, 0) as first_extra,
        count(*) over later as later_calls,
        count(later_rate) over later as priced_calls,
        sum(later_rate) over later as later_rates
    from rated
    window later as (partition by hash(thread_id, compactions_before) order by position desc rows unbounded preceding)
)

select
    tools.tool_call_id,
    tools.source,
    tools.project,
    tools.session_id,
    tools.agent_id,
    tools.ts,
    tools.thread_id,
    tools.client,
    (tools.result_chars + 3) // 4 as estimated_tokens,
    carriers.later_calls,
    estimated_tokens * (carriers.later_rates + carriers.first_extra) as estimated_cost_usd,
    carriers.later_calls - carriers.priced_calls as unpriced_calls
from resolved.tool_calls as tools
inner join carriers on tools.next_call_id = carriers.call_id
where tools.result_chars > 0
