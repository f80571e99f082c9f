-- What does it all add up to?
--
-- grain: one row
-- column first_ts: The first prompt or call.
-- column last_ts: The last one.
-- column sessions: Sessions with a prompt or a call.
-- column prompts: Prompts that people typed, without commands.
-- column calls: Billed model calls.
-- column input_tokens: Prompt tokens that were neither read from the cache nor written to it.
-- column output_tokens: Output tokens, thinking included.
-- column cache_read_tokens: Prompt tokens read from the cache.
-- column cache_write_tokens: Prompt tokens written to the cache.
-- column hit_rate: The share of prompt tokens that were read from the cache. Null if there are none.
-- column cost_usd: The cost of the priced calls. Null if there are calls and none has a price.
-- column unpriced_calls: Calls whose cost is unknown.
-- column lower_bound_calls: Calls whose output count, and so their cost, is only a lower bound.
-- column estimated_output_tokens: Output tokens, with an estimate for those calls.
-- column estimated_cost_usd: The cost with that output.
-- column unlogged_subagents: Subagents that left no log. No figure here has their calls.
-- column own_price_calls: Calls whose rates come from your prices.csv or price_factor, and not from the list.

with activity as (
    select
        session_id,
        ts,
        false as is_prompt,
        columns(['input_tokens', 'output_tokens', 'cache_read_tokens', 'cache_write_tokens', 'cost_usd']),
        columns(['output_is_final', 'estimated_output_tokens', 'estimated_cost_usd', 'is_list_price'])
    from usage
    union all by name
    select
        session_id,
        ts,
        true as is_prompt
    from messages
    where kind = 'prompt'
)

select
    min(ts) as first_ts,
    max(ts) as last_ts,
    count(distinct session_id) as sessions,
    count(*) filter (where is_prompt) as prompts,
    count(*) filter (where not is_prompt) as calls,
    coalesce(sum(input_tokens), 0)::bigint as input_tokens,
    coalesce(sum(output_tokens), 0)::bigint as output_tokens,
    coalesce(sum(cache_read_tokens), 0)::bigint as cache_read_tokens,
    coalesce(sum(cache_write_tokens), 0)::bigint as cache_write_tokens,
    sum(cache_read_tokens) / nullif(sum(input_tokens + cache_read_tokens + cache_write_tokens), 0) as hit_rate,
    case when calls = 0 then 0 else sum(cost_usd) end as cost_usd,
    calls - count(activity.cost_usd) as unpriced_calls,
    count(*) filter (where not output_is_final) as lower_bound_calls,
    coalesce(sum(estimated_output_tokens), 0)::bigint as estimated_output_tokens,
    case when calls = 0 then 0 else sum(estimated_cost_usd) end as estimated_cost_usd,
    (select count(*) from subagents where not subagents.is_logged) as unlogged_subagents,
    count(*) filter (where not is_list_price) as own_price_calls
from activity
