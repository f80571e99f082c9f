-- Each commit, push, branch operation and change to a pull request that a command made.
--
-- grain: tool_call_id, operation, sha, branch, url, commit_id

with operations as (
    select
        tool_call_id,
        detail ->> 'operation' as operation,
        detail ->> 'action' as action,
        detail ->> 'sha' as sha,
        detail ->> 'branch' as branch,
        detail ->> 'url' as url
    from _tool_effects
    where kind = 'git'
    qualify row_number() over (partition by tool_call_id, operation, sha, branch, url order by action desc) = 1
    union all by name
    select
        tool_call_id,
        'commit' as operation,
        action,
        sha,
        branch,
        commit_id
    from resolved.commits
)

select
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
    calls.position,
    calls.ts,
    operations.*
from operations
inner join resolved.tool_calls as calls on operations.tool_call_id = calls.tool_call_id
