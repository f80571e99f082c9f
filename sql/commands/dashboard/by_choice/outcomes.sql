-- The figures of cost_by_outcome.

with days as ( -- noqa: ST03
    select
        ts::date as day,
        repository,
        commit_id,
        count(*) as calls,
        sum(cost_usd) as cost_usd
    from usage
    group by all
)

select
    place,
    period,
    count(distinct commit_id) as commits,
    sum(calls)::bigint as calls,
    round(sum(cost_usd), 6) as cost_usd
from _by_choice('days')
group by place, period, commit_id is null
order by commits desc
