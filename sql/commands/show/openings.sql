-- The start of each of a session's subagents, with the turn that set it off.

select
    agents.agent_id,
    agents.ts,
    agents.agent_type,
    agents.description,
    agents.tool_use_id,
    agents.tool_call_id,
    starts.turn_number,
    coalesce(starts.is_undone, false) as is_undone
from resolved.subagents as agents
left join resolved.turns as starts on agents.turn_id = starts.turn_id
where agents.session_id = ?
order by agents.ts, agents.agent_id
