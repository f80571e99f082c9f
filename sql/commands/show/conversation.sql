-- One session's blocks in order. Thinking, tool results and the client's asides come only in full, or at the position.
--
-- A call's text is the argument that says most about it, or else its whole input. Only the prompt that starts a turn
-- has its number.

with blocks as materialized (
    select
        file_id,
        byte_offset,
        agent_id,
        position,
        block_index,
        ts,
        tool_use_id,
        tool_call_id,
        call_id,
        tool_name,
        case
            when block_type = 'tool_use' then 'tool_call'
            when block_type like '%thinking' then 'thinking'
            when role = 'assistant' then 'answer'
            when block_type != 'tool_result' and kind = 'tool_result' then 'meta'
            else kind
        end as kind,
        coalesce(text, '[' || block_type || ']') as text
    from content_blocks
    where session_id = $session_id
),

tools as (
    select
        tool_call_id,
        tool_kind,
        tool_action,
        outcome,
        target,
        -- A client can keep the plan in a file, and then only the result has it.
        case when tool_action = 'plan' then input ->> 'plan' end as plan
    from tool_calls
    where session_id = $session_id
)

select
    blocks.agent_id,
    blocks.ts,
    case when blocks.kind = 'tool_call' and tools.plan != '' then 'plan' else blocks.kind end as kind,
    case when blocks.kind = 'tool_call' then coalesce(tools.plan, tools.target, blocks.text) else blocks.text end
        as text,
    blocks.tool_name,
    blocks.tool_use_id,
    tools.outcome,
    blocks.tool_call_id,
    blocks.position,
    case when blocks.kind = 'tool_call' and ($is_full or blocks.position = $position) then blocks.text end as input,
    null as diff,
    tools.tool_kind,
    starts.turn_number,
    starts.is_undone,
    blocks.call_id
from blocks
left join tools on blocks.tool_call_id = tools.tool_call_id
left join resolved.turns as starts on blocks.file_id = starts.prompt_file_id and blocks.byte_offset = starts.byte_offset
where
    blocks.position = $position
    or starts.turn_number is not null
    or blocks.kind not in ('answer', 'thinking', 'tool_result', 'meta')
    or (blocks.kind = 'answer' and regexp_matches(blocks.text, '\S'))
    or ($is_full and blocks.kind in ('tool_result', 'meta'))
    or ($is_full and blocks.kind = 'thinking' and blocks.text not in ('', '[redacted_thinking]'))
    or (tools.tool_action = 'plan' and tools.outcome = 'ok' and coalesce(tools.plan, '') = '')
order by blocks.position, blocks.block_index
