-- How much went to calls with a large context?
--
-- grain: min_context_tokens
-- column min_context_tokens: The smallest prompt of the band: 0, 50,000, 100,000, 200,000 or 400,000 tokens.
-- column max_context_tokens: The largest. Null for the last band.
-- column calls: Billed model calls.
-- column cost_usd: The cost of the priced calls. Null if no call has a price.
-- column share: Its share of the whole cost, from 0 to 1.
-- column unpriced_calls: Calls whose cost is unknown.

with bands (min_context_tokens, max_context_tokens) as (
    values (0, 49999), (50000, 99999), (100000, 199999), (200000, 399999), (400000, null)
)

select
    bands.min_context_tokens,
    bands.max_context_tokens,
    count(*) as calls,
    sum(usage.cost_usd) as cost_usd,
    sum(usage.cost_usd) / nullif(sum(sum(usage.cost_usd)) over (), 0) as share,
    count(*) - count(usage.cost_usd) as unpriced_calls
from usage
inner join bands
    on usage.context_tokens between bands.min_context_tokens and coalesce(bands.max_context_tokens, 1::bigint << 62)
group by bands.min_context_tokens, bands.max_context_tokens
order by bands.min_context_tokens
