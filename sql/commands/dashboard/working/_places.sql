-- The repositories that can be chosen, from 1 for the costliest, while their active periods number under 500.

with days as (
    select
        repository,
        day,
        sum(cost_usd) as cost_usd
    from _activity
    where repository is not null
    group by all
),

totals as (
    select
        days.repository,
        count(distinct _periods.period) as periods,
        round(sum(days.cost_usd) filter (where _periods.period = 0), 9) as cost_usd
    from days
    inner join _periods on _periods.period = 0 or days.day between _periods.since and _periods.until
    group by all
)

select
    row_number() over by_cost as place,
    repository
from totals
window by_cost as (order by cost_usd desc nulls last, repository asc)
qualify sum(periods) over by_cost < 500
