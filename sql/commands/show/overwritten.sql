-- The files that a session's calls overwrote, as they were before.

select
    states.tool_call_id,
    states.path,
    states.state,
    states.client,
    states.text_key,
    states.text_file_id as file_id,
    states.text_offset as byte_offset
from resolved.file_states as states
inner join resolved.tool_calls as calls on states.tool_call_id = calls.tool_call_id
where states.session_id = ? and states.state = 'before' and states.is_whole and calls.tool_action = 'write'
