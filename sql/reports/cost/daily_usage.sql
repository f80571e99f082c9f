-- What did each day use and cost?
--
-- main: day, cost_usd, calls, output_tokens, input_tokens, cache_read_tokens, cache_write_tokens
-- grain: day
-- columns: day, calls, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd, unpriced_calls,
--   lower_bound_calls

select
    ts::date as day,
    unnest(_totals(usage))
from usage
group by day
order by day
