-- What did each model use and cost, day by day?
--
-- main: day, model, cost_usd, calls, output_tokens, input_tokens, cache_read_tokens, cache_write_tokens
-- grain: day, model
-- exports: model
-- columns: day
-- column model: The model without its provider, region and date, as prices name it.
-- columns: calls, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd, unpriced_calls,
--   lower_bound_calls

select
    ts::date as day,
    canonical_model as model,
    unnest(_totals(usage))
from usage
group by day, canonical_model
order by day, canonical_model
