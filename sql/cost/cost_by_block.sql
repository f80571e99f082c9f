-- What did each five-hour block use and cost?
--
-- Subscription limits run in five-hour windows, which the logs do not record. Here a block starts on the hour (in UTC)
-- of the first call that falls in no earlier block. A filter picks calls, and leaves the blocks where they are.
--
-- grain: started_at
-- column started_at: When the block began. Null for calls with no time.
-- column ended_at: Five hours later.
-- column calls: Billed model calls.
-- column input_tokens: Prompt tokens that were neither read from the cache nor written to it.
-- column output_tokens: Output tokens, thinking included.
-- column cache_read_tokens: Prompt tokens read from the cache.
-- column cache_write_tokens: Prompt tokens written to the cache.
-- column cost_usd: The cost of the priced calls, at list price. Null if no call has a price.
-- column unpriced_calls: Calls whose cost is unknown.

with recursive hourly as materialized (
    select
        epoch_ms(ts) // 3600000 as hour,
        _in_scope(source, project, session_id, ts) as is_in_scope,
        count(*) as calls,
        sum(input_tokens)::bigint as input_tokens,
        sum(output_tokens)::bigint as output_tokens,
        sum(cache_read_tokens)::bigint as cache_read_tokens,
        sum(cache_write_tokens)::bigint as cache_write_tokens,
        sum(cost_usd) as cost_usd,
        count(*) - count(_usage.cost_usd) as unpriced_calls
    from _usage
    group by all
),

hours as materialized (
    select
        hour,
        coalesce(hour - lag(hour) over (order by hour) >= 5, true) as is_after_break,
        min(hour) over (order by hour range between 5 following and 9 following) as next_start
    from hourly
    where hour is not null
    group by hour
),

-- A break always starts a block, so the stretches between breaks are all walked at once.
starts as (
    select
        hour,
        next_start
    from hours
    where is_after_break
    union all
    select
        hours.hour,
        hours.next_start
    from starts
    inner join hours on starts.next_start = hours.hour
    where not hours.is_after_break
)

select
    to_timestamp(starts.hour * 3600) as started_at,
    to_timestamp((starts.hour + 5) * 3600) as ended_at,
    sum(hourly.calls)::bigint as calls,
    sum(hourly.input_tokens)::bigint as input_tokens,
    sum(hourly.output_tokens)::bigint as output_tokens,
    sum(hourly.cache_read_tokens)::bigint as cache_read_tokens,
    sum(hourly.cache_write_tokens)::bigint as cache_write_tokens,
    sum(hourly.cost_usd) as cost_usd,
    sum(hourly.unpriced_calls)::bigint as unpriced_calls
from hourly
asof left join starts on hourly.hour >= starts.hour
where hourly.is_in_scope
group by starts.hour
order by starts.hour
