-- What does it all add up to?
--
-- grain: one row
-- column first_ts: The first prompt or call.
-- column last_ts: The last one.
-- column sessions: Sessions with a prompt or a call.
-- columns: prompts, calls, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, hit_rate, cost_usd,
--   unpriced_calls, lower_bound_calls
-- column estimated_output_tokens: Output tokens, with an estimate for those calls.
-- column estimated_cost_usd: The cost with that output.
-- column unlogged_subagents: Subagents that left no log. No figure here has their calls.
-- column own_price_calls: Calls whose rates come from your prices.csv or price_factor, and not from the list.

with activity as (
    select
        *,
        false as is_prompt
    from usage
    union all by name
    select
        session_id,
        ts,
        true as is_prompt
    from messages
    where kind = 'prompt'
),

totals as (
    select
        min(ts) as first_ts,
        max(ts) as last_ts,
        count(distinct session_id) as sessions,
        count(*) filter (where is_prompt) as prompts,
        unnest(_totals(activity)),
        _hit_rate(activity) as hit_rate,
        coalesce(sum(estimated_output_tokens), 0)::bigint as estimated_output_tokens,
        sum(estimated_cost_usd) as estimated_cost_usd,
        count(*) filter (where not is_list_price) as own_price_calls
    from activity
)

select
    columns(['first_ts', 'last_ts', 'sessions', 'prompts', 'calls']),
    columns(['input_tokens', 'output_tokens', 'cache_read_tokens', 'cache_write_tokens']),
    hit_rate,
    columns(['cost_usd', 'unpriced_calls', 'lower_bound_calls', 'estimated_output_tokens']),
    case when calls = 0 then 0 else estimated_cost_usd end as estimated_cost_usd,
    (select count(*) from subagents where not subagents.is_logged) as unlogged_subagents,
    own_price_calls
from totals
