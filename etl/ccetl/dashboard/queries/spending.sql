-- The cost of the six costliest models and of the rest, in each of the latest 750 days, weeks and months with a cost.

with totalled as (
    select
        day,
        model,
        cost_usd,
        round(sum(cost_usd) over (partition by model), 9) as model_cost_usd
    from daily_usage_by_model
    where day is not null and cost_usd is not null
),

ranked as (
    select
        *,
        least(dense_rank() over (order by model_cost_usd desc, model asc), 7) as place
    from totalled
)

select
    periods.period,
    date_trunc(periods.period, ranked.day)::date as first_day,
    ranked.place,
    case when ranked.place = 7 then 'other models' else ranked.model end as name,
    round(sum(ranked.cost_usd), 4) as cost_usd
from ranked
cross join (values ('day'), ('week'), ('month')) as periods (period)
group by periods.period, first_day, ranked.place, name
qualify dense_rank() over (partition by periods.period order by first_day desc) <= 750
order by ranked.place, periods.period, first_day
