-- Each commit as it last was, with the tool call that made it so.
--
-- grain: commit_id

select
    steps.commit_id,
    steps.sha,
    steps.subject,
    calls.ts,
    steps.ended_at,
    coalesce(steps.branch, nullif(responses.git_branch, 'HEAD')) as branch,
    steps.action,
    steps.folder,
    calls.file_id,
    calls.byte_offset,
    calls.client,
    calls.source,
    calls.project,
    calls.session_id,
    calls.agent_id,
    calls.thread_id,
    calls.turn_id,
    calls.call_id,
    calls.tool_call_id,
    calls.position
from _commit_steps as steps
inner join resolved.tool_calls as calls on steps.tool_call_id = calls.tool_call_id
left join _calls as responses on steps.call_key = responses.call_key and responses.call_index = 0
where steps.is_last
