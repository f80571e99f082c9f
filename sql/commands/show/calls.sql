-- One session's model calls, in the order of its logs.

select
    ts,
    position,
    agent_id,
    turn_id,
    case when call_number is not null then context_tokens end as context_tokens,
    cost_usd
from usage
where session_id = $session_id
order by position, call_index
