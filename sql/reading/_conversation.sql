-- What was said and which tools were called, without thinking, tool results and the client's asides to the model.
--
-- A call's text is the start of the argument that says most about it, or else of its whole input.
--
-- grain: file_id, byte_offset, block_number

select
    texts.file_id,
    texts.byte_offset,
    texts.block_number,
    texts.session_id,
    texts.agent_id,
    texts.position,
    texts.ts,
    case when texts.role = 'assistant' then 'answer' else coalesce(said.kind, 'tool_result') end as kind,
    coalesce(texts.text, '[' || texts.block_type || ']') as text
from _texts as texts
left join _user_messages as said on texts.file_id = said.file_id and texts.byte_offset = said.byte_offset
where texts.block_type in ('text', 'image', 'document') and said.kind is distinct from 'meta'
union all by name
select
    file_id,
    byte_offset,
    block_number,
    session_id,
    agent_id,
    position,
    ts,
    'tool_call' as kind,
    tool_use_id,
    tool_name,
    outcome,
    left(
        coalesce(
            input ->> 'command',
            input ->> 'file_path',
            input ->> 'pattern',
            input ->> 'url',
            input ->> 'query',
            input ->> 'skill',
            input ->> 'description',
            input ->> 'message',
            input::varchar
        ),
        300
    ) as text
from _tool_calls
