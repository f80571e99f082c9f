-- Each tool result once, with its text.
--
-- grain: tool_key

select
    results.*,
    threads.source,
    threads.project,
    threads.session_id,
    threads.agent_id,
    threads.position + results.byte_offset as position
from stored.tool_results as results
inner join _threads as threads on results.thread_key = threads.thread_key
anti join _tool_result_copies as copies
    on
        results.file_id = copies.file_id
        and results.byte_offset = copies.byte_offset
        and results.block_number = copies.block_number
