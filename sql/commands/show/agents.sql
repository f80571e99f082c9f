-- One session's subagents, with their own calls. A teammate with a session of its own has that session's.

with spent as (
    select
        session_id,
        agent_id,
        count(*) as calls,
        sum(cost_usd) as cost_usd,
        max(ts) as last_ts
    from usage
    where
        session_id = $session_id
        or session_id in (
            select mates.own_session_id from resolved.subagents as mates
            where mates.session_id = $session_id
        )
    group by all
)

select
    agents.agent_id,
    agents.parent_agent_id,
    agents.agent_type,
    agents.description,
    agents.turn_id,
    agents.own_session_id,
    agents.ts,
    greatest(agents.ended_at, spent.last_ts) as ended_at,
    coalesce(spent.calls, 0) as calls,
    spent.cost_usd,
    row_number() over (order by agents.ts, agents.agent_id) as number
from resolved.subagents as agents
left join spent
    on
        coalesce(agents.own_session_id, agents.session_id) = spent.session_id
        and case when agents.own_session_id is null then agents.agent_id end is not distinct from spent.agent_id
where agents.session_id = $session_id
order by number
