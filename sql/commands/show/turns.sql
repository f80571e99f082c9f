-- One session's turns. A turn's working time leaves out the wait for the next prompt.

select
    turn_id,
    turn_number,
    title,
    started_at,
    calls,
    cost_usd,
    is_undone,
    model_ms,
    tools_ms,
    person_ms,
    active_ms - coalesce(person_ms, 0) as working_ms
from turns
where session_id = $session_id
order by turn_number
