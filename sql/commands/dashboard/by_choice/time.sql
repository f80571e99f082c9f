-- The figures of time_by_activity.

with days as ( -- noqa: ST03
    select
        started_at::date as day,
        repository,
        sum(columns(['model_ms', 'tools_ms', 'person_ms']))
    from turns
    group by day, repository
)

select
    place,
    period,
    sum(columns(['model_ms', 'tools_ms', 'person_ms']))::bigint
from _by_choice('days')
group by place, period
