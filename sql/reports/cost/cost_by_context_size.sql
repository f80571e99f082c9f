-- How much went to calls with a large context?
--
-- main: min_context_tokens, max_context_tokens, cost_usd, share, calls
-- grain: min_context_tokens
-- column min_context_tokens: The smallest prompt of the band: 0, 50,000, 100,000, 200,000 or 400,000 tokens.
-- column max_context_tokens: The largest. Null for the last band.
-- columns: calls, cost_usd, share, unpriced_calls, lower_bound_calls

with bands (min_context_tokens, max_context_tokens) as (
    values (0, 49999), (50000, 99999), (100000, 199999), (200000, 399999), (400000, null)
),

totals as (
    select
        bands.*,
        unnest(_totals(usage))
    from usage
    inner join bands
        on usage.context_tokens between bands.min_context_tokens and coalesce(bands.max_context_tokens, 1::bigint << 62)
    group by bands.min_context_tokens, bands.max_context_tokens
)

select
    min_context_tokens,
    max_context_tokens,
    calls,
    cost_usd,
    cost_usd / nullif(sum(cost_usd) over (), 0) as share,
    unpriced_calls,
    lower_bound_calls
from totals
order by min_context_tokens
