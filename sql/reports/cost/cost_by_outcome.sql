-- How much of the cost led to a commit?
--
-- This is what the logs alone show. Reviews and research commit nothing, and a commit that a person made by hand is in
-- no log. `ccetl shipped` finds those in git, and says what was merged.
--
-- main: outcome, cost_usd, commits, sessions, calls
-- grain: outcome
-- exports: outcome
-- column outcome: committed (a later command of the session made a commit) or no_commit_seen.
-- column commits: The commits that those calls count for.
-- columns: sessions, calls, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd,
--   unpriced_calls, lower_bound_calls

select
    case when commit_id is null then 'no_commit_seen' else 'committed' end as outcome,
    count(distinct commit_id) as commits,
    count(distinct session_id) as sessions,
    unnest(_totals(usage))
from usage
group by outcome
order by outcome
