select
    agents.*,
    threads.thread_id,
    turns.turn_id,
    agents.calls > 0 as is_logged
from keyless.subagents as agents
left join _threads as threads
    on
        agents.export_number = threads.export_number
        and agents.session_id = threads.session_id
        and agents.agent_id is not distinct from threads.agent_id
asof left join _turn_starts as turns
    on
        agents.export_number = turns.export_number
        and agents.session_id = turns.session_id
        and coalesce(threads.spawned_at, agents.ts) >= turns.started_at
