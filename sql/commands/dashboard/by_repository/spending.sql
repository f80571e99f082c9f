-- The daily cost of the six costliest models, and of the rest under no name, on the latest 2,000 days that have one.
-- A model keeps its colour whatever is chosen.

with colours as (
    select
        model,
        least(row_number() over (order by round(sum(cost_usd), 9) desc, model asc) - 1, 6) as colour
    from _activity
    where cost_usd is not null
    group by model
)

select
    placed.place,
    placed.day,
    colours.colour,
    case when colours.colour < 6 then left(min(colours.model), 100) end as model,
    round(sum(placed.cost_usd), 6) as cost_usd
from _by_repository('_activity') as placed
inner join colours on placed.model is not distinct from colours.model
where placed.day is not null and placed.cost_usd is not null
group by placed.place, placed.day, colours.colour
qualify dense_rank() over (partition by placed.place order by placed.day desc) <= 2000
order by placed.day, colours.colour
