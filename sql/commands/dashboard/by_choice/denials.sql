-- The denials of tool_frequency, by tool and by who refused, for the six commonest pairs and for all together.

with denied as ( -- noqa: ST03
    select
        ts::date as day,
        repository,
        tool_name,
        denied_by
    from tool_calls
    where outcome = 'denied'
)

select
    place,
    period,
    left(tool_name, 200) as tool_name,
    denied_by,
    count(*) as denials,
    (sum(count(*)) over choice)::bigint as all_denials
from _by_choice('denied') as chosen
group by place, period, chosen.tool_name, denied_by
window choice as (partition by place, period)
qualify row_number() over (choice order by count(*) desc, chosen.tool_name asc, denied_by asc) <= 6
order by denials desc, tool_name asc, denied_by asc
