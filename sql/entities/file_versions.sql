-- Which states of each file do the logs show?
--
-- `ccetl restore DIR --file PATH` writes one that is whole. Each edit gives a row. So does the file before an edit, or
-- one that was read whole, unless the row before it shows the same text. A shell edit that file_changes knows
-- gives a row that is not whole. Any other change shows only if the agent then read or edited the file.
--
-- main: ts, path, state, is_whole, session_id
-- grain: tool_call_id, path, state
-- dated by: ts
-- exports: state, session_id, tool_call_id, project, agent_id, client, source
-- exports hashed: path
-- column path: The file.
-- columns: ts
-- column state: after (an edit), before (an edit or a deletion) or read.
-- column is_whole: Whether the log gives all of the file. If not, it has only the lines that changed.
-- column session_id: The session where it first happened.
-- column tool_call_id: The tool call. It joins to tool_calls.
-- columns: project, agent_id, position, client, source
-- column file_id: The log that shows it. With byte_offset, it joins to events.
-- columns: byte_offset
-- column version_number: Counts the file's rows in order, from 1.

with changed as (
    select *
    from resolved.file_states
    qualify state = 'after' or (text_key = lag(text_key) over (
        partition by source, plain_path
        order by latest_ts nulls first, session_id, position, block_number, state = 'after'
    )) is not true
)

select
    path,
    ts,
    state,
    is_whole,
    session_id,
    tool_call_id,
    project,
    agent_id,
    position,
    client,
    source,
    text_file_id as file_id,
    text_offset as byte_offset,
    row_number() over (
        partition by plain_path order by latest_ts nulls first, session_id, position, block_number, state = 'after'
    ) as version_number
from changed
order by plain_path, version_number
