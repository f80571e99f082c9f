-- What did each machine or person cost?
--
-- A call that several hold counts once. With `--from` it goes to the source with the fuller copy, or else to the one
-- that stored its session first.
--
-- main: source, cost_usd, sessions, calls, output_tokens, input_tokens, cache_read_tokens, cache_write_tokens
-- grain: source
-- exports: source
-- column source: The machine, or an export's label.
-- columns: sessions, calls, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd,
--   unpriced_calls, lower_bound_calls

select
    source,
    count(distinct session_id) as sessions,
    unnest(_totals(usage))
from usage
group by source
order by _totals(usage).cost_usd desc nulls last, source asc
