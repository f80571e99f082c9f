-- What would main threads, and subagents, have cost with a cache of 5 minutes, or of an hour?
--
-- Claude Code has one setting for each kind of thread. Its calls are replayed as cache_lifetime_what_if says, and those
-- of other clients are left out.
--
-- main: thread_kind, policy, extra_cost_usd, cost_usd, is_in_force, source
-- grain: source, thread_kind, policy
-- exports: source, thread_kind, policy
-- columns: source
-- column thread_kind: main or subagent.
-- column policy: as_logged, all_5m or all_1h.
-- column is_in_force: Whether the latest cache write was for the policy's lifetime. Null if no write has a time.
-- columns: calls
-- column pauses: Those that came 5 to 60 minutes after their thread's previous one.
-- column changed_calls: Those that would hit the cache where they missed it, or miss where they hit.
-- column cost_usd: The whole cost of the priced calls under that policy.
-- column extra_cost_usd: That cost less the cost as logged. A saving is negative.
-- column shared_cache_usd: What it would cost besides, if no thread's first call found anything in the cache.
-- column cache_read_tokens: Prompt tokens that would be read from the cache.
-- column cache_write_tokens: Prompt tokens that would be written to it.
-- columns: unpriced_calls, lower_bound_calls

with policies (policy) as (
    values ('as_logged'), ('all_5m'), ('all_1h')
),

replayed as (
    select
        calls.*,
        policies.policy,
        case
            when policies.policy = 'all_5m' and calls.gap_ms > 300000 and calls.cache_lifetime_ms > 300000
                then calls.cache_read_tokens
            when policies.policy = 'all_1h' and calls.gap_ms <= 3600000 and calls.cache_miss_cause = 'expiry'
                then -calls.rewritten_tokens
            else 0
        end as added_write_tokens,
        case policies.policy
            when 'all_5m' then calls.cache_write_5m_rate
            when 'all_1h' then calls.cache_write_1h_rate
        end as write_rate
    from usage as calls
    cross join policies
    where calls.client in (select clients.client from clients where clients.has_cache_rules)
),

priced as (
    select
        *,
        case
            when policy = 'as_logged' then cost_usd * 0
            else
                added_write_tokens * (write_rate - cache_read_rate)
                + cache_write_5m_tokens * (write_rate - cache_write_5m_rate)
                + cache_write_1h_tokens * (write_rate - cache_write_1h_rate)
        end as extra_usd
    from replayed
)

select
    source,
    case when agent_id is null then 'main' else 'subagent' end as thread_kind,
    policy,
    arg_max(case when cache_write_5m_tokens > 0 then 'all_5m' else 'all_1h' end, ts)
    filter (where cache_write_tokens > 0) = policy as is_in_force,
    count(*) as calls,
    count(*) filter (where gap_ms > 300000 and gap_ms <= 3600000) as pauses,
    count(*) filter (where added_write_tokens != 0) as changed_calls,
    sum(cost_usd + extra_usd) as cost_usd,
    sum(extra_usd) as extra_cost_usd,
    coalesce(sum(cache_read_tokens * (write_rate - cache_read_rate)) filter (where call_number = 1), 0)
        as shared_cache_usd,
    sum(cache_read_tokens - added_write_tokens)::bigint as cache_read_tokens,
    sum(cache_write_tokens + added_write_tokens)::bigint as cache_write_tokens,
    count(*) - count(extra_usd) as unpriced_calls,
    _totals(priced).lower_bound_calls as lower_bound_calls
from priced
group by source, thread_kind, policy
order by source asc, thread_kind asc, policy desc
