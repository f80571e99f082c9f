-- How well does the cache work for each model?
--
-- main: model, hit_rate, saved_usd, calls, cache_read_tokens, cache_write_tokens
-- grain: model
-- exports: model
-- column model: The model without its provider, region and date, as prices name it.
-- columns: calls, hit_rate, saved_usd, input_tokens, cache_read_tokens, cache_write_tokens, unpriced_calls

select
    canonical_model as model,
    unnest(_cache_totals(usage))
from usage
group by canonical_model
order by sum(context_tokens) desc, canonical_model asc
