-- The deliveries of the nine commonest types of subagent, and of the rest together under no name.
-- The calls of those that are unlogged are in no total.

with agents as ( -- noqa: ST03
    select
        ts::date as day,
        repository,
        coalesce(agent_type, 'unknown') as agent_type,
        delivery,
        is_logged
    from subagents
),

totals as (
    select
        place,
        period,
        agent_type,
        delivery,
        count(*) as subagents,
        count(*) filter (where not is_logged) as unlogged,
        sum(count(*)) over (partition by place, period, agent_type) as of_type
    from _by_choice('agents')
    group by place, period, agent_type, delivery
),

ranked as (
    select
        *,
        least(dense_rank() over (partition by place, period order by of_type desc, agent_type asc), 10) as rank
    from totals
)

select
    place,
    period,
    case when rank < 10 then left(min(agent_type), 200) end as agent_type,
    delivery,
    sum(subagents)::bigint as subagents,
    sum(unlogged)::bigint as unlogged
from ranked
group by place, period, rank, delivery
order by rank, delivery
