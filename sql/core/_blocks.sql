-- Each content block once, of whatever type.
--
-- grain: file_id, byte_offset, block_number

select
    * exclude (thread_key),
    null::varchar as tool_use_id
from _texts
union all by name
select
    * exclude (thread_key, tool_key, step_offset, tool_name, mcp_server, mcp_tool, input),
    'assistant' as role,
    'tool_use' as block_type,
    input::varchar as text
from _tool_uses
union all by name
select
    * exclude (thread_key, tool_key, outcome, result_chars),
    'user' as role,
    'tool_result' as block_type
from _tool_results
