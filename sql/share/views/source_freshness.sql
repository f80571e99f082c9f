-- Each source by its own exports, so a session that counts for another source still shows that this one is alive.

with activity as (
    select
        source,
        max(ended_at) as last_ts
    from copies_sessions
    group by all
),

latest as (
    select
        source,
        max(exported_on) as exported_on,
        arg_max(prices, exported_on) as prices
    from exports
    where source is not null
    group by all
)

select
    source,
    activity.last_ts,
    date_diff('day', activity.last_ts, max(activity.last_ts) over ()) as days_behind,
    latest.exported_on,
    latest.prices
from activity
full join latest using (source)
order by activity.last_ts asc nulls first, source asc
