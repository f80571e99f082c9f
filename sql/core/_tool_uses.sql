-- Each tool-use block once, with its input.
--
-- grain: tool_key

select
    uses.* exclude (call_key),
    coalesce(gateway.call_key, uses.call_key) as call_key,
    threads.source,
    threads.project,
    threads.session_id,
    threads.agent_id,
    threads.position + uses.byte_offset as position
from stored.tool_uses as uses
inner join _threads as threads on uses.thread_key = threads.thread_key
left join _gateway_lines as gateway on uses.file_id = gateway.file_id and uses.byte_offset = gateway.byte_offset
anti join _tool_use_copies as copies
    on
        uses.file_id = copies.file_id
        and uses.byte_offset = copies.byte_offset
        and uses.block_number = copies.block_number
