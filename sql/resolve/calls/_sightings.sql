-- Each line of a response or a tool call, copies included, so that a sync can say what its new bytes held.
--
-- grain: file_id, byte_offset, call_key, tool_key

select
    file_id,
    byte_offset,
    call_key
from _call_lines
where call_type = 'response'
union all by name
select
    file_id,
    byte_offset,
    tool_key
from _use_lines
where thread_key in (select _threads.thread_key from _threads)
