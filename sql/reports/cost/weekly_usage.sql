-- What did each week use and cost?
--
-- main: week, cost_usd, calls, output_tokens, input_tokens, cache_read_tokens, cache_write_tokens
-- grain: week
-- column week: The Monday that starts the week, in the connection's time zone. Null for calls with no time.
-- columns: calls, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd, unpriced_calls,
--   lower_bound_calls

select
    date_trunc('week', ts::date)::date as week,
    unnest(_totals(usage))
from usage
group by week
order by week
