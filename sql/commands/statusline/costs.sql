-- What the status line shows: the cost of each recent day, month and session.
-- A day or month has its bounds in Unix seconds, so that the status line needs no time zone.

with calls as (
    select
        session_id,
        ts,
        ts::date as day,
        date_trunc('month', ts::date)::date as month,
        cost_usd
    from usage
)

select
    case when grouping(day) = 0 then 'day' when grouping(month) = 0 then 'month' else 'session' end as budget,
    session_id,
    epoch(coalesce(day, month)::timestamptz) as starts_at,
    epoch(coalesce(day + 1, month + interval 1 month)::timestamptz) as ends_at,
    coalesce(round(sum(cost_usd), 6), 0) as cost_usd,
    count(*) - count(calls.cost_usd) as unpriced_calls
from calls
group by grouping sets ((day), (month), (session_id))
having max(ts) > now() - case when grouping(month) = 0 then interval 32 day else interval 7 day end
