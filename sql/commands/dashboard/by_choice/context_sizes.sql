-- The figures of cost_by_context_size, in its bands.

with bands (min_context_tokens, below_tokens) as (
    values (0, 50000), (50000, 100000), (100000, 200000), (200000, 400000), (400000, null)
),

days as ( -- noqa: ST03
    select
        _activity.day,
        _activity.repository,
        bands.min_context_tokens,
        bands.below_tokens,
        sum(_activity.calls) as calls,
        sum(_activity.cost_usd) as cost_usd
    from _activity
    asof inner join bands on _activity.context_floor >= bands.min_context_tokens
    group by all
)

select
    place,
    period,
    min_context_tokens,
    below_tokens,
    sum(calls)::bigint as calls,
    round(sum(cost_usd), 6) as cost_usd
from _by_choice('days')
group by all
order by min_context_tokens
