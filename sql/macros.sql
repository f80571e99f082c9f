-- The totals of a set of calls, for every view and command. Each macro takes the name of a table of calls:
--
--   select git_branch, unnest(_totals(usage)) from usage group by git_branch
--
-- A row with no tokens is no call, so calls can be summed beside other rows. The rounding takes off what the order of
-- adding would change.

create or replace macro _totals(calls) as struct_pack(
    calls := count(calls.input_tokens),
    input_tokens := coalesce(sum(calls.input_tokens), 0)::bigint,
    output_tokens := coalesce(sum(calls.output_tokens), 0)::bigint,
    cache_read_tokens := coalesce(sum(calls.cache_read_tokens), 0)::bigint,
    cache_write_tokens := coalesce(sum(calls.cache_write_tokens), 0)::bigint,
    cost_usd := case when count(calls.input_tokens) = 0 then 0 else round(sum(calls.cost_usd), 9) end,
    unpriced_calls := count(calls.input_tokens) - count(calls.cost_usd),
    lower_bound_calls := count(*) filter (where not calls.output_is_final)
);

create or replace macro _hit_rate(calls) as
sum(calls.cache_read_tokens) / nullif(sum(calls.input_tokens + calls.cache_read_tokens + calls.cache_write_tokens), 0);

create or replace macro _tokens(calls) as
calls.input_tokens + calls.cache_read_tokens + calls.cache_write_tokens + calls.output_tokens;

-- The main thread's part and its subagents'. A part with no calls is null.
create or replace macro _totals_by_thread(calls) as struct_pack(
    own_tokens := sum(_tokens(calls)) filter (where calls.agent_id is null)::bigint,
    subagent_tokens := sum(_tokens(calls)) filter (where calls.agent_id is not null)::bigint,
    own_cost_usd := sum(calls.cost_usd) filter (where calls.agent_id is null),
    subagent_cost_usd := sum(calls.cost_usd) filter (where calls.agent_id is not null)
);

-- Of one call: the discount on its reads less the premium on its writes.
create or replace macro _cache_saved(calls) as
calls.cache_read_tokens * (calls.input_rate - calls.cache_read_rate)
- calls.cache_write_5m_tokens * (calls.cache_write_5m_rate - calls.input_rate)
- calls.cache_write_1h_tokens * (calls.cache_write_1h_rate - calls.input_rate);

-- The cache's view of the same. Its savings do not depend on the output, so they are no lower bound.
create or replace macro _cache_totals(calls) as struct_pack(
    calls := _totals(calls).calls,
    hit_rate := _hit_rate(calls),
    saved_usd := sum(calls.cache_saved_usd),
    input_tokens := _totals(calls).input_tokens,
    cache_read_tokens := _totals(calls).cache_read_tokens,
    cache_write_tokens := _totals(calls).cache_write_tokens,
    unpriced_calls := _totals(calls).unpriced_calls
);

-- Of a table of tool calls. One that was refused or given up has no duration worth counting.
create or replace macro _tool_totals(calls) as struct_pack(
    calls := count(*),
    errors := count(*) filter (where calls.outcome = 'error'),
    denials := count(*) filter (where calls.outcome = 'denied'),
    error_rate := count(*) filter (where calls.outcome = 'error')
    / nullif(count(*) filter (where calls.outcome != 'no_result'), 0),
    p50_ms := quantile_disc(calls.duration_ms, 0.5) filter (where calls.outcome in ('ok', 'error')),
    p95_ms := quantile_disc(calls.duration_ms, 0.95) filter (where calls.outcome in ('ok', 'error'))
);
