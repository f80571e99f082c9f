-- What did each git branch cost?
--
-- main: git_branch, project, cost_usd, calls, sessions
-- grain: project, git_branch
-- exports: project, git_branch
-- columns: project
-- column git_branch: The branch that was checked out at the time of the call. Null if the log names none.
-- column sessions: Sessions that made a call on it.
-- columns: calls, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd, unpriced_calls,
--   lower_bound_calls

select
    project,
    git_branch,
    count(distinct session_id) as sessions,
    unnest(_totals(usage))
from usage
group by project, git_branch
order by _totals(usage).cost_usd desc nulls last, project asc, git_branch asc
