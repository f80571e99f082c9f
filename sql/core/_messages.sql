-- Each message once, without its text.
--
-- grain: file_id, byte_offset

select
    file_id,
    byte_offset,
    source,
    project,
    session_id,
    agent_id,
    ts,
    position,
    'assistant' as role,
    call_type as kind,
    message_id,
    git_branch,
    call_key
from _calls
where call_index = 0 and call_type in ('response', 'synthetic')
union all by name
select
    file_id,
    byte_offset,
    source,
    project,
    session_id,
    agent_id,
    ts,
    position,
    'user' as role,
    kind,
    uuid as message_id,
    git_branch
from _user_messages
union all by name
select
    lines.file_id,
    lines.byte_offset,
    threads.source,
    threads.project,
    threads.session_id,
    threads.agent_id,
    lines.ts,
    threads.position + lines.byte_offset as position,
    'user' as role,
    lines.kind,
    lines.uuid as message_id,
    lines.git_branch
from stored.user_lines as lines
inner join _threads as threads on lines.thread_key = threads.thread_key
semi join _tool_results as results on lines.file_id = results.file_id and lines.byte_offset = results.byte_offset
