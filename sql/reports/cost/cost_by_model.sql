-- What did each model cost?
--
-- main: model, cost_usd, calls, output_tokens, input_tokens, cache_read_tokens, cache_write_tokens
-- grain: model
-- exports: model
-- column model: The model without its provider, region and date, as prices name it.
-- columns: calls, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd, unpriced_calls,
--   lower_bound_calls

select
    canonical_model as model,
    unnest(_totals(usage))
from usage
group by canonical_model
order by _totals(usage).cost_usd desc nulls last, canonical_model asc
