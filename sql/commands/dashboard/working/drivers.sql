-- What the split of a change in cost is made from.

select *
from daily_cost_drivers
where day is not null
order by day
