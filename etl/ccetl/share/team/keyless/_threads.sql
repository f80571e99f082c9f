-- Each session's main thread and each subagent, with when the main thread set it off.

with recursive spawns as (
    select
        export_number,
        session_id,
        agents.agent_id,
        coalesce(min(tools.ts), min(agents.ts)) as spawned_at
    from keyless.subagents as agents
    left join keyless.tool_calls as tools using (export_number, session_id, tool_use_id)
    where agents.parent_agent_id is null
    group by all
    union
    select
        agents.export_number,
        agents.session_id,
        agents.agent_id,
        spawns.spawned_at
    from keyless.subagents as agents
    inner join spawns
        on
            agents.export_number = spawns.export_number
            and agents.session_id = spawns.session_id
            and agents.parent_agent_id = spawns.agent_id
),

threads as (
    select
        export_number,
        source,
        project,
        session_id,
        started_at,
        ended_at,
        calls,
        0 as depth
    from keyless.sessions
    union all by name
    select
        export_number,
        agents.source,
        agents.project,
        session_id,
        agent_id,
        agents.agent_type,
        agents.ts as started_at,
        agents.ended_at,
        agents.calls,
        agents.depth,
        't' || left(md5(concat(session_id, ' ', agents.parent_agent_id)), 20) as parent_thread_id,
        spawns.spawned_at
    from keyless.subagents as agents
    left join spawns using (export_number, session_id, agent_id)
)

select
    *,
    't' || left(md5(concat(session_id, ' ', agent_id)), 20) as thread_id
from threads
