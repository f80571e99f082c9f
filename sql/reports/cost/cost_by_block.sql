-- What did each five-hour block use and cost?
--
-- Blocks stand in for a subscription's five-hour windows; limit_windows has the real ones, where they were recorded. A
-- block starts on the hour (in UTC) of the first call that falls in no earlier block. A filter picks calls, and leaves
-- the blocks where they are.
--
-- grain: started_at, client
-- exports: client
-- column started_at: When the block began. Null for calls with no time.
-- column ended_at: Five hours later.
-- column calls: Billed model calls.
-- column input_tokens: Prompt tokens that were neither read from the cache nor written to it.
-- column output_tokens: Output tokens, thinking included.
-- column cache_read_tokens: Prompt tokens read from the cache.
-- column cache_write_tokens: Prompt tokens written to the cache.
-- column cost_usd: The cost of the priced calls. Null if no call has a price.
-- column unpriced_calls: Calls whose cost is unknown.
-- column client: The program that made the calls. Each has a plan, and so blocks, of its own.

with hourly as (
    select
        client,
        epoch_ms(ts) // 3600000 as hour,
        count(*) as calls,
        sum(columns(['input_tokens', 'output_tokens', 'cache_read_tokens', 'cache_write_tokens', 'cost_usd'])),
        count(*) - count(usage.cost_usd) as unpriced_calls
    from usage
    group by client, hour
)

select
    blocks.started_at,
    blocks.ended_at,
    sum(hourly.calls)::bigint as calls,
    sum(hourly.input_tokens)::bigint as input_tokens,
    sum(hourly.output_tokens)::bigint as output_tokens,
    sum(hourly.cache_read_tokens)::bigint as cache_read_tokens,
    sum(hourly.cache_write_tokens)::bigint as cache_write_tokens,
    sum(hourly.cost_usd) as cost_usd,
    sum(hourly.unpriced_calls)::bigint as unpriced_calls,
    hourly.client
from hourly
asof left join five_hour_blocks as blocks
    on hourly.client = blocks.client and hourly.hour >= epoch_ms(blocks.started_at) // 3600000
group by all
order by blocks.started_at, hourly.client
