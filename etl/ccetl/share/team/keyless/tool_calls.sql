-- A tool call belongs to the last model call that began in its file.

select
    tools.*,
    calls.call_id,
    calls.thread_id,
    calls.agent_type,
    calls.turn_id,
    'u' || left(md5(concat_ws(
        ' ',
        calls.call_id,
        coalesce(tools.tool_use_id, concat_ws(' ', tools.byte_offset, tools.block_number))
    )), 20) as tool_call_id
from keyless.tool_calls as tools
asof left join (from usage where call_index = 0) as calls
    on
        tools.export_number = calls.export_number
        and tools.file_id = calls.file_id
        and tools.byte_offset >= calls.byte_offset
