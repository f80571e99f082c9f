-- The model calls and the prompts that the filters pick, in one list.
--
-- grain: file_id, byte_offset, call_index

select
    file_id,
    byte_offset,
    call_index,
    session_id,
    ts,
    false as is_prompt,
    input_tokens,
    output_tokens,
    cache_read_tokens,
    cache_write_tokens,
    output_is_final,
    cost_usd
from usage
union all by name
select
    file_id,
    byte_offset,
    session_id,
    ts,
    true as is_prompt
from _user_messages
where kind = 'prompt' and _in_scope(source, project, session_id, ts)
