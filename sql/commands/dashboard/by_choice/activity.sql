-- The figures of activity_by_hour as lists, with the hours of the week counted from 0 on Monday.

with hours as (
    select
        place,
        period,
        24 * (isodow(local_hour) - 1) + hour(local_hour) as hour,
        coalesce(sum(calls), 0)::bigint as calls,
        coalesce(sum(prompts), 0)::bigint as prompts,
        round(sum(cost_usd), 5) as cost_usd
    from _by_choice('_activity')
    where local_hour is not null
    group by all
)

select
    place,
    period,
    list(hour order by hour) as hours,
    list(calls order by hour) as calls,
    list(prompts order by hour) as prompts,
    list(cost_usd order by hour) as costs_usd
from hours
group by all
