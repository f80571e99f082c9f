-- How did each thread's context grow, call by call?
--
-- Side calls, such as an advisor's, and responses that report no prompt are left out.
--
-- main: session_id, call_number, context_tokens, cost_usd, ts, agent_id
-- grain: session_id, agent_id, call_number
-- exports: session_id, agent_id, model, message_id, call_id, thread_id
-- columns: session_id, agent_id
-- column call_number: Counts the thread's own responses, from 1. A filter does not renumber them.
-- column ts: When the call was logged.
-- columns: model, context_tokens
-- column is_after_compaction: Whether the thread was compacted since its previous call.
-- columns: cache_read_tokens, cache_write_tokens
-- column cost_usd: The call's cost. Null if the model has no price.
-- column message_id: The API's id for the response.
-- column call_id: The model call. It joins to usage.
-- columns: thread_id

select
    session_id,
    agent_id,
    call_number,
    ts,
    model,
    context_tokens,
    is_after_compaction,
    cache_read_tokens,
    cache_write_tokens,
    cost_usd,
    message_id,
    call_id,
    thread_id
from usage
where call_number is not null
order by session_id asc, agent_id asc nulls first, call_number asc
