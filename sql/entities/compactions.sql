-- When was a conversation compacted, why, and how much smaller did it get?
--
-- main: ts, session_id, trigger, before_tokens, after_tokens, duration_ms
-- grain: file_id, byte_offset
-- dated by: ts
-- exports: session_id, trigger, project, agent_id, source, thread_id, client
-- column ts: When the compaction ended.
-- columns: session_id
-- column trigger: auto or manual.
-- column before_tokens: The context before, by the client's count, or else by the thread's previous call.
-- column after_tokens: The whole prompt of the thread's next call. Null if none came before the next compaction.
-- column kept_tokens: The client's own count of the messages that it kept. Null in older clients.
-- column duration_ms: How long it took. Null in older clients.
-- columns: project, agent_id, file_id, byte_offset, source, thread_id, client, position

select
    ts,
    session_id,
    trigger,
    before_tokens,
    after_tokens,
    kept_tokens,
    duration_ms,
    project,
    agent_id,
    file_id,
    byte_offset,
    source,
    thread_id,
    client,
    position
from resolved.compactions
order by ts, session_id, position
