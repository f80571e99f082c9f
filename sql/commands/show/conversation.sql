-- What was said and which tools were called, without thinking, tool results and the client's asides to the model.
--
-- A call's text is the start of the argument that says most about it, or else of its whole input.
--
-- grain: session_id, position, block_number

select
    session_id,
    agent_id,
    position,
    block_index as block_number,
    ts,
    case when role = 'assistant' then 'answer' else kind end as kind,
    coalesce(text, '[' || block_type || ']') as text
from content_blocks
where block_type in ('text', 'image', 'document') and kind != 'meta'
union all by name
select
    blocks.session_id,
    blocks.agent_id,
    blocks.position,
    blocks.block_index as block_number,
    blocks.ts,
    'tool_call' as kind,
    tools.tool_use_id,
    tools.tool_call_id,
    tools.tool_name,
    tools.outcome,
    left(coalesce(tools.target, tools.input::varchar), 300) as text
from tool_calls as tools
inner join content_blocks as blocks on tools.session_id = blocks.session_id and tools.tool_call_id = blocks.tool_call_id
where blocks.block_type = 'tool_use'
