-- What would it have cost if every cache write had been for 5 minutes, or for an hour?
--
-- This is an estimate. It assumes the same calls at the same times, and takes the time between two responses of a
-- thread for the time that its cache lay idle.
--
-- With all_5m, a thread that had written for an hour and then paused for over 5 minutes writes again all that it read.
-- With all_1h, a miss by expiry after a pause of up to an hour becomes a read. Other misses stay. What threads share,
-- such as the system prompt, is not modelled, and neither is the first call of a thread.
--
-- These are Anthropic's lifetimes, so only the clients with has_cache_rules are here.
--
-- main: policy, cost_usd, extra_cost_usd, cache_read_tokens, cache_write_tokens
-- grain: policy
-- exports: policy
-- column policy: as_logged, all_5m or all_1h.
-- column cost_usd: The whole cost of the priced calls under that policy.
-- column extra_cost_usd: That cost less the cost as logged. A saving is negative.
-- column cache_read_tokens: Prompt tokens that would be read from the cache.
-- column cache_write_tokens: Prompt tokens that would be written to it.
-- columns: unpriced_calls, lower_bound_calls

select
    policy,
    sum(cost_usd) as cost_usd,
    sum(extra_cost_usd) as extra_cost_usd,
    sum(cache_read_tokens)::bigint as cache_read_tokens,
    sum(cache_write_tokens)::bigint as cache_write_tokens,
    sum(unpriced_calls)::bigint as unpriced_calls,
    sum(lower_bound_calls)::bigint as lower_bound_calls
from cache_lifetime_replay
group by policy
order by policy desc
