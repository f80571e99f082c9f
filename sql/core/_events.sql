-- Every record, with its thread's context.
--
-- grain: file_id, byte_offset

select
    lines.* exclude (original, line_end),
    threads.source,
    threads.project,
    threads.session_id,
    threads.agent_id,
    threads.is_capture,
    threads.position + lines.byte_offset as position
from stored.events as lines
inner join _threads as threads on lines.thread_key = threads.thread_key
where lines.status != 'filler'
