-- Which commits and pushes were made?
--
-- There is a row for each of commits. Pushes are read from shell commands too. Operations on branches and pull
-- requests are what Claude Code noted on a command's result, and older versions note none.
--
-- main: ts, operation, sha, branch, session_id
-- grain: tool_call_id, operation, sha, branch, url, commit_id
-- dated by: ts
-- exports: operation, action, branch, session_id, project, agent_id, turn_id, tool_call_id, call_id, thread_id, client,
--   source, commit_id, repository
-- exports hashed: sha, url
-- column ts: When the command was called. Null in older captures.
-- column operation: commit, push, branch or pull_request.
-- column action: The client's word for what was done, such as amended or created.
-- column sha: The start of a commit's hash.
-- column branch: The branch that was committed to, pushed, merged or rebased.
-- column url: The pull request's address.
-- column session_id: The session where it first happened.
-- columns: project, agent_id, turn_id
-- column tool_call_id: The tool call. It joins to tool_calls, which has its input.
-- column call_id: The model call that made that. It joins to usage.
-- columns: thread_id, position, client, source
-- column commit_id: The commit. It joins to commits. Null for the other operations.
-- columns: repository

select
    operations.ts,
    operations.operation,
    operations.action,
    operations.sha,
    operations.branch,
    operations.url,
    operations.session_id,
    operations.project,
    operations.agent_id,
    operations.turn_id,
    operations.tool_call_id,
    operations.call_id,
    operations.thread_id,
    operations.position,
    operations.client,
    operations.source,
    operations.commit_id,
    repositories.repository
from resolved.git_operations as operations
left join _repositories as repositories on operations.session_id = repositories.session_id
order by operations.ts desc nulls last, operations.session_id asc, operations.position desc, operations.operation desc
