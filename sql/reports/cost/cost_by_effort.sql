-- What did each level of effort cost?
--
-- Older clients log no effort.
--
-- main: effort, cost_usd, share, calls, output_tokens
-- grain: effort
-- exports: effort
-- column effort: How hard the model was asked to think, such as high. Null for all other calls.
-- columns: calls, output_tokens, cost_usd, share, unpriced_calls, lower_bound_calls

with totals as (
    select
        effort,
        unnest(_totals(usage))
    from usage
    group by effort
)

select
    effort,
    calls,
    output_tokens,
    cost_usd,
    cost_usd / nullif(sum(cost_usd) over (), 0) as share,
    unpriced_calls,
    lower_bound_calls
from totals
order by cost_usd desc nulls last, effort asc
