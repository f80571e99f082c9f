-- What did each type of subagent cost, beside the main threads?
--
-- main: agent_type, cost_usd, subagents, calls, output_tokens
-- grain: agent_type
-- exports: agent_type
-- column agent_type: The type, such as Explore; main for the main threads; unknown where no log gives the type.
-- column subagents: Subagents that made a call.
-- columns: calls, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd, unpriced_calls,
--   lower_bound_calls

with typed as (
    select * replace (case when agent_id is null then 'main' else coalesce(agent_type, 'unknown') end as agent_type)
    from usage
)

select
    agent_type,
    count(distinct session_id || '/' || agent_id) as subagents,
    unnest(_totals(typed))
from typed
group by agent_type
order by _totals(typed).cost_usd desc nulls last, agent_type asc
