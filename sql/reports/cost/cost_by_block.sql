-- What did each five-hour block use and cost?
--
-- Blocks stand in for a subscription's five-hour windows; limit_windows has the real ones, where they were recorded. A
-- block starts on the hour (in UTC) of the first call that falls in no earlier block. A filter picks calls, and leaves
-- the blocks where they are.
--
-- main: started_at, cost_usd, calls, ended_at, client
-- grain: started_at, client
-- exports: client
-- column started_at: When the block began. Null for calls with no time.
-- column ended_at: Five hours later.
-- columns: calls, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd, unpriced_calls
-- column client: The program that made the calls. Each has a plan, and so blocks, of its own.
-- columns: lower_bound_calls

with totals as (
    select
        blocks.started_at,
        blocks.ended_at,
        unnest(_totals(usage)),
        usage.client
    from usage
    asof left join five_hour_blocks as blocks on usage.client = blocks.client and usage.ts >= blocks.started_at
    group by blocks.started_at, blocks.ended_at, usage.client
)

select
    * exclude (lower_bound_calls),
    lower_bound_calls
from totals
order by started_at, client
