-- Which requests failed?
--
-- main: ts, status, session_id, is_retry, wait_ms
-- grain: file_id, byte_offset
-- dated by: ts
-- exports: source, project, session_id, agent_id, thread_id, client
-- columns: file_id, byte_offset, source, project
-- column session_id: The session where it first happened.
-- columns: agent_id, ts, thread_id, client, position
-- column status: The HTTP status. Null if none is logged, as for a timeout or a lost connection.
-- column is_retry: Whether the client tried again.
-- column wait_ms: The pause that it announced before that.

select
    file_id,
    byte_offset,
    source,
    project,
    session_id,
    agent_id,
    ts,
    thread_id,
    client,
    position,
    status,
    is_retry,
    wait_ms
from resolved.api_errors
