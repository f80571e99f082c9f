-- What did the work in each client cost?
--
-- main: client, cost_usd, sessions, calls, output_tokens, input_tokens, cache_read_tokens, cache_write_tokens
-- grain: client
-- exports: client
-- columns: client, sessions, calls, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd,
--   unpriced_calls, lower_bound_calls

select
    client,
    count(distinct session_id) as sessions,
    unnest(_totals(usage))
from usage
group by client
order by _totals(usage).cost_usd desc nulls last, client asc
