-- What did each level of effort cost?
--
-- Older clients log no effort.
--
-- grain: effort
-- exports: effort
-- column effort: How hard the model was asked to think, such as high. Null for all other calls.
-- column calls: Billed model calls.
-- column output_tokens: Output tokens, thinking included.
-- column cost_usd: The cost of the priced calls. Null if no call has a price.
-- column share: Its share of the whole cost, from 0 to 1.
-- column unpriced_calls: Calls whose cost is unknown.

select
    effort,
    count(*) as calls,
    sum(usage.output_tokens)::bigint as output_tokens,
    sum(usage.cost_usd) as cost_usd,
    sum(usage.cost_usd) / nullif(sum(sum(usage.cost_usd)) over (), 0) as share,
    count(*) - count(usage.cost_usd) as unpriced_calls
from usage
group by effort
order by round(sum(usage.cost_usd), 9) desc nulls last, effort asc
