-- When did a hook run, and how did that go?
--
-- Every run of a stop hook is logged. Other hooks are logged only when they print something or fail.
--
-- main: ts, event, outcome, command, duration_ms
-- grain: file_id, byte_offset, note_number
-- dated by: ts
-- exports: source, project, session_id, agent_id, thread_id, client, event, outcome
-- columns: file_id, byte_offset, source, project
-- column session_id: The session where it first happened.
-- columns: agent_id, ts, thread_id, client
-- column note_number: Its place among the hooks on its line, from 0.
-- column event: What set it off, such as PreToolUse or Stop.
-- column command: The hook's command, URL or prompt. Null if the log names none.
-- column outcome: ok, error, blocked or cancelled. Null if the log does not say.
-- column duration_ms: How long it took. Null if it is not timed.
-- column is_run: False for an outcome that belongs to another row, and the log does not say which.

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
    note_number,
    event,
    command,
    outcome,
    duration_ms,
    is_run
from resolved.hook_events
