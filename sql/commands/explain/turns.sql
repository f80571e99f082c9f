select
    turns.turn_number,
    turns.title,
    count(*) as calls,
    sum(usage.cost_usd) as cost_usd
from usage
left join turns on usage.turn_id = turns.turn_id
group by turns.turn_id, turns.turn_number, turns.title
order by round(sum(usage.cost_usd), 9) desc nulls last, turns.turn_number asc
