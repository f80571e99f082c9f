-- The hours of the week that have any activity.

select
    weekday_number,
    hour,
    prompts,
    calls,
    round(cost_usd, 4) as cost_usd
from activity_by_hour
where hour is not null
