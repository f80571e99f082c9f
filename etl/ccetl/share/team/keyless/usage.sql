-- A call belongs to the last prompt above it in its file, or else to the last before it or its subagent began.

select
    calls.*,
    threads.thread_id,
    threads.agent_type,
    coalesce(prompts.turn_id, starts.turn_id) as turn_id
from _usage as calls
asof left join turns as prompts
    on
        calls.export_number = prompts.export_number
        and calls.file_id = prompts.file_id
        and calls.byte_offset >= prompts.byte_offset
left join _threads as threads
    on
        calls.export_number = threads.export_number
        and calls.session_id = threads.session_id
        and calls.agent_id is not distinct from threads.agent_id
asof left join _turn_starts as starts
    on
        calls.export_number = starts.export_number
        and calls.session_id = starts.session_id
        and coalesce(threads.spawned_at, calls.ts) >= starts.started_at
