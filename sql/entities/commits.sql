-- Which commits did the agent make, and what did the work before each one cost?
--
-- A row is a commit that a logged command made. Each call counts for the next commit of its session, subagents'
-- included. An amend takes over the commit that it rewrites, with its cost. A filter picks whole commits. For what
-- became of them, and for the commits that a person made by hand, run `ccetl shipped`.
--
-- main: ts, subject, cost_usd, sha, calls
-- grain: commit_id
-- dated by: ts
-- exports: commit_id, session_id, repository, branch, action, project, agent_id, turn_id, tool_call_id, call_id,
--   client, source
-- exports hashed: sha
-- column commit_id: The commit's key. It joins to usage.
-- column sha: Its hash or the start of that, as it was printed. Null if no output shows it.
-- column subject: The first line of its message, up to 200 characters. Null if the log does not show it.
-- column ts: When the command was called. Null in older captures.
-- columns: session_id, repository
-- column branch: The branch that git named, or else the one that the session had checked out.
-- columns: calls, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens
-- column cost_usd: The cost of its priced calls. It is 0 for the second of two commits that one response made.
-- columns: unpriced_calls, lower_bound_calls
-- column action: committed, amended, cherry-picked or reverted.
-- column ended_at: When the command's result came. The commit was made between ts and this.
-- column folder: Where the command ran. Null if the script does not show it.
-- columns: project, agent_id, turn_id
-- column tool_call_id: The tool call that made it. It joins to tool_calls.
-- column call_id: The model call that made that. It joins to usage.
-- columns: position, client, source

with totals as (
    select
        calls.commit_id,
        unnest(_totals(calls))
    from _priced_calls as calls
    where calls.commit_id is not null
    group by calls.commit_id
)

select
    commits.commit_id,
    commits.sha,
    commits.subject,
    commits.ts,
    commits.session_id,
    repositories.repository,
    commits.branch,
    coalesce(totals.calls, 0) as calls,
    coalesce(totals.input_tokens, 0) as input_tokens,
    coalesce(totals.output_tokens, 0) as output_tokens,
    coalesce(totals.cache_read_tokens, 0) as cache_read_tokens,
    coalesce(totals.cache_write_tokens, 0) as cache_write_tokens,
    case when totals.calls is null then 0 else totals.cost_usd end as cost_usd,
    coalesce(totals.unpriced_calls, 0) as unpriced_calls,
    coalesce(totals.lower_bound_calls, 0) as lower_bound_calls,
    commits.action,
    commits.ended_at,
    commits.folder,
    commits.project,
    commits.agent_id,
    commits.turn_id,
    commits.tool_call_id,
    commits.call_id,
    commits.position,
    commits.client,
    commits.source
from resolved.commits as commits
left join totals on commits.commit_id = totals.commit_id
left join _repositories as repositories on commits.session_id = repositories.session_id
order by commits.ts desc nulls last, commits.session_id asc, commits.position desc, commits.commit_id asc
