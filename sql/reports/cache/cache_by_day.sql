-- How well did the cache work each day?
--
-- main: day, hit_rate, saved_usd, calls, cache_read_tokens, cache_write_tokens
-- grain: day
-- columns: day, calls, hit_rate, saved_usd, input_tokens, cache_read_tokens, cache_write_tokens, unpriced_calls

select
    ts::date as day,
    unnest(_cache_totals(usage))
from usage
group by day
order by day
