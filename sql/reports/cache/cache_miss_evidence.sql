-- How often is the cache missed after each kind of event, and how often after none?
--
-- This is the evidence for the causes in cache_misses, from your own logs. A call is listed under the first event that
-- fits. Only rewrites of 2,000 tokens or more count as misses here.
--
-- main: event, calls, misses, miss_rate, times_usual
-- grain: event
-- exports: event
-- column event: What came before the call, as in usage.cache_event, or none.
-- column calls: Responses that followed it, without the first of each thread.
-- column misses: Those that missed.
-- column miss_rate (share): Their share, from 0 to 1.
-- column times_usual: That rate over the rate after no event. Null if no call missed after none.

with rates as (
    select
        coalesce(cache_event, 'none') as event,
        count(*) as calls,
        count(*) filter (where rewritten_tokens >= 2000) as misses,
        misses / calls as miss_rate
    from usage
    where call_number > 1 and cache_lifetime_ms is not null
    group by event
)

select
    *,
    miss_rate / nullif(max(case when event = 'none' then miss_rate end) over (), 0) as times_usual
from rates
order by miss_rate desc, event asc
