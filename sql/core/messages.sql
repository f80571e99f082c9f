-- Who said what?
--
-- A response is one message, however many lines carry it.
--
-- grain: file_id, byte_offset
-- column file_id: The file that the row was read from. With byte_offset, it joins to events.
-- column byte_offset: Where its line starts in that file.
-- column source: The machine that the log is from.
-- column project: The directory that the session started in.
-- column session_id: The session where it first happened.
-- column agent_id: The subagent. Null on the main thread.
-- column ts: When it was logged. Null in older captures.
-- column message_id: The API's id for a response, else the record's uuid.
-- column role: user or assistant.
-- column kind: response or synthetic (the client speaking as the model). On the user's side: prompt, slash_command and
--   shell_command from people; tool_result, command_output, notification, interrupt, compact_summary and meta from the
--   client; agent_prompt and agent_message from other agents.
-- column git_branch: The branch that was checked out.
-- column text: Its text blocks, without thinking or tool results. Null if it has none.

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
    texts.text
from _messages as said
left join _message_texts as texts
    on
        said.call_key is not distinct from texts.call_key
        and case when said.call_key is null then said.position end is not distinct from texts.position
where _in_scope(said.source, said.project, said.session_id, said.ts)
