-- What did each month use and cost?
--
-- main: month, cost_usd, calls, output_tokens, input_tokens, cache_read_tokens, cache_write_tokens
-- grain: month
-- column month: The first day of the month, in the connection's time zone. Null for calls with no time.
-- columns: calls, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd, unpriced_calls,
--   lower_bound_calls

select
    date_trunc('month', ts::date)::date as month,
    unnest(_totals(usage))
from usage
group by month
order by month
