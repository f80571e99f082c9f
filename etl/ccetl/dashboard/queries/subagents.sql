-- The deliveries of the nine commonest types of subagent, and of the rest together.

with totalled as (
    select
        *,
        sum(subagents) over (partition by agent_type) as of_type
    from subagent_deliveries
),

ranked as (
    select
        *,
        least(dense_rank() over (order by of_type desc, agent_type asc), 10) as place
    from totalled
)

select
    place,
    case when place = 10 then 'other types' else agent_type end as name,
    delivery,
    sum(subagents)::bigint as subagents
from ranked
group by all
order by place, delivery
