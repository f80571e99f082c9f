-- What was said, thought, sent to a tool and received from one?
--
-- main: ts, text, role, block_type, session_id
-- grain: file_id, byte_offset, block_index
-- dated by: ts
-- exports: source, project, session_id, agent_id, role, block_type, tool_use_id, thread_id, call_id, tool_call_id,
--   client, kind, tool_name, repository
-- columns: file_id, byte_offset, source, project
-- column session_id: The session where it first happened.
-- columns: agent_id, ts
-- column role: user or assistant.
-- column block_type: text, thinking, tool_use, tool_result, image, or whatever else the API sent.
-- column block_index: Its place in its message, from 0, over all the lines that carry the message.
-- column tool_use_id: The call, for a tool_use or tool_result block.
-- column text: The text or thinking, a tool's input as JSON, or a result's text. Null for images and the like.
-- columns: thread_id
-- column call_id: The model call, for a block of a response. It joins to usage.
-- column tool_call_id: The tool call, for a tool_use or tool_result block. It joins to tool_calls. Null for a result
--   whose call is not loaded.
-- columns: client, position
-- column kind: The kind of its message, as in messages.
-- column tool_name: The tool, for a tool_use or tool_result block.
-- columns: repository

with contents as (
    select
        file_id,
        byte_offset,
        block_number,
        ts,
        null::varchar as tool_use_id,
        text
    from stored.texts
    union all
    select
        file_id,
        byte_offset,
        block_number,
        ts,
        tool_use_id,
        input::varchar as text
    from stored.tool_uses
    union all
    select
        file_id,
        byte_offset,
        block_number,
        ts,
        tool_use_id,
        text
    from stored.tool_results
)

select
    blocks.file_id,
    blocks.byte_offset,
    blocks.source,
    blocks.project,
    blocks.session_id,
    blocks.agent_id,
    contents.ts,
    blocks.role,
    blocks.block_type,
    blocks.block_index,
    contents.tool_use_id,
    contents.text,
    blocks.thread_id,
    blocks.call_id,
    blocks.tool_call_id,
    blocks.client,
    blocks.place + blocks.byte_offset as position,
    blocks.kind,
    blocks.tool_name,
    repositories.repository
from contents
inner join resolved.blocks as blocks
    on
        contents.file_id = blocks.file_id
        and contents.byte_offset = blocks.byte_offset
        and contents.block_number = blocks.block_number
left join _repositories as repositories on blocks.session_id = repositories.session_id
