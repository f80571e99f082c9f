-- The 30 costliest models, repositories, projects, sources and clients, and the rest of each together.

with days as ( -- noqa: ST03
    select
        day,
        repository,
        unnest(['model', 'repository', 'project', 'source', 'client']) as subject,
        unnest([model, repository, project, source, client]) as name,
        sum(calls) as calls,
        sum(cost_usd) as cost_usd
    from _activity
    where calls is not null
    group by day, repository, model, project, source, client
),

totals as (
    select
        place,
        period,
        subject,
        name,
        sum(calls) as calls,
        round(sum(cost_usd), 9) as total_usd
    from _by_choice('days')
    group by all
),

ranked as (
    select
        *,
        least(row_number() over (partition by place, period, subject order by total_usd desc nulls last, name asc), 31)
            as rank
    from totals
)

select
    place,
    period,
    subject,
    case when count(*) = 1 then left(min(name), 500) end as name,
    case when count(*) > 1 then count(*) else 0 end as others,
    sum(calls)::bigint as calls,
    round(sum(total_usd), 6) as cost_usd
from ranked
group by place, period, subject, rank
order by subject, rank
