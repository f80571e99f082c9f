-- What did each type of subagent cost, beside the main threads?
--
-- grain: agent_type
-- exports: agent_type
-- column agent_type: The type, such as Explore; main for the main threads; unknown where no log gives the type.
-- column subagents: Subagents that made a call.
-- column calls: Billed model calls.
-- column input_tokens: Prompt tokens that were neither read from the cache nor written to it.
-- column output_tokens: Output tokens, thinking included.
-- column cache_read_tokens: Prompt tokens read from the cache.
-- column cache_write_tokens: Prompt tokens written to the cache.
-- column cost_usd: The cost of the priced calls. Null if no call has a price.
-- column unpriced_calls: Calls whose cost is unknown.

select
    case when usage.agent_id is null then 'main' else coalesce(usage.agent_type, 'unknown') end as agent_type,
    count(distinct usage.session_id || '/' || usage.agent_id) as subagents,
    count(*) as calls,
    sum(usage.input_tokens)::bigint as input_tokens,
    sum(usage.output_tokens)::bigint as output_tokens,
    sum(usage.cache_read_tokens)::bigint as cache_read_tokens,
    sum(usage.cache_write_tokens)::bigint as cache_write_tokens,
    sum(usage.cost_usd) as cost_usd,
    count(*) - count(usage.cost_usd) as unpriced_calls
from usage
group by all
order by round(sum(usage.cost_usd), 9) desc nulls last, agent_type asc
