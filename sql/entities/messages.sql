-- Who said what?
--
-- A response is one message, however many lines carry it.
--
-- main: ts, text, kind, session_id
-- grain: file_id, byte_offset
-- dated by: ts
-- exports: source, project, session_id, agent_id, message_id, role, kind, git_branch, thread_id, turn_id, call_id,
--   client, repository
-- columns: file_id, byte_offset, source, project
-- column session_id: The session where it first happened.
-- columns: agent_id, ts
-- column message_id: The API's id for a response, else the record's uuid.
-- column role: user or assistant.
-- column kind: response or synthetic (the client speaking as the model). On the user's side: prompt, slash_command and
--   shell_command from people; tool_result, command_output, notification, interrupt, compact_summary, timer and meta
--   from the client; agent_prompt and agent_message from other agents.
-- column git_branch: The branch that was checked out.
-- column text: Its text blocks, without thinking or tool results. Null if it has none.
-- columns: thread_id
-- column turn_id: The turn. It joins to turns. Null before the first prompt of a session that made no call there.
-- column call_id: The model call, for a response. It joins to usage.
-- columns: client, position
-- column command: The name of a slash command, without the slash, or of a skill that the person named with `$`.
-- columns: repository

-- Since it is grouped by the join's keys, DuckDB leaves this out of a query that does not ask for the text.
with texts as (
    select
        blocks.message_file_id,
        blocks.message_offset,
        string_agg(texts.text, chr(10) order by blocks.block_index) as text
    from stored.texts as texts
    inner join resolved.blocks as blocks
        on
            texts.file_id = blocks.file_id
            and texts.byte_offset = blocks.byte_offset
            and texts.block_number = blocks.block_number
    where blocks.block_type = 'text'
    group by all
)

select
    said.file_id,
    said.byte_offset,
    said.source,
    said.project,
    said.session_id,
    said.agent_id,
    said.ts,
    said.message_id,
    said.role,
    said.kind,
    said.git_branch,
    texts.text,
    said.thread_id,
    said.turn_id,
    said.call_id,
    said.client,
    said.position,
    said.command,
    repositories.repository
from resolved.messages as said
left join texts on said.file_id = texts.message_file_id and said.byte_offset = texts.message_offset
left join _repositories as repositories on said.session_id = repositories.session_id
