-- What was said, thought, sent to a tool and received from one?
--
-- grain: file_id, byte_offset, block_index
-- column file_id: The file that the row was read from. With byte_offset, it joins to events.
-- column byte_offset: Where its line starts in that file.
-- column source: The machine that the log is from.
-- column project: The directory that the session started in.
-- column session_id: The session where it first happened.
-- column agent_id: The subagent. Null on the main thread.
-- column ts: When it was logged. Null in older captures.
-- column role: user or assistant.
-- column block_type: text, thinking, tool_use, tool_result, image, or whatever else the API sent.
-- column block_index: Its place in its message, from 0, over all the lines that carry the message.
-- column tool_use_id: The call, for a tool_use or tool_result block.
-- column text: The text or thinking, a tool's input as JSON, or a result's text. Null for images and the like.

with response_order as (
    select
        file_id,
        byte_offset,
        block_number,
        row_number() over (partition by call_key order by position, block_number) - 1 as block_index
    from _blocks
    where role = 'assistant'
),

narrow_order as (
    select
        file_id,
        byte_offset,
        block_number,
        min(block_index) as block_index
    from response_order
    group by all
)

select
    blocks.file_id,
    blocks.byte_offset,
    blocks.source,
    blocks.project,
    blocks.session_id,
    blocks.agent_id,
    blocks.ts,
    blocks.role,
    blocks.block_type,
    coalesce(narrow_order.block_index, blocks.block_number) as block_index,
    blocks.tool_use_id,
    blocks.text
from _blocks as blocks
left join narrow_order
    on
        blocks.file_id = narrow_order.file_id
        and blocks.byte_offset = narrow_order.byte_offset
        and blocks.block_number = narrow_order.block_number
where _in_scope(blocks.source, blocks.project, blocks.session_id, blocks.ts)
