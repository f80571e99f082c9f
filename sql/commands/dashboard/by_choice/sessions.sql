-- The six costliest sessions.

select
    place,
    period,
    session_id,
    left(repository, 500) as repository,
    min(day) as day,
    sum(calls)::bigint as calls,
    round(sum(cost_usd), 6) as cost_usd
from _by_choice('_activity') as chosen
where calls is not null
group by place, period, session_id, chosen.repository
having count(chosen.cost_usd) > 0
qualify row_number() over (partition by place, period order by round(sum(chosen.cost_usd), 9) desc, session_id asc) <= 6
order by round(sum(chosen.cost_usd), 9) desc, session_id asc
