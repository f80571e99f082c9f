-- What did each pull request cost?
--
-- Work comes before its pull request, so a call counts for the next one that its session linked. Calls after the last
-- link, and calls with no time, count for the last. No call counts twice.
--
-- main: pull_request, cost_usd, commits, sessions, lines_added, lines_removed
-- grain: pull_request
-- column pull_request: Its URL, or else repository#number. Null for the sessions that linked none.
-- column sessions: Sessions whose calls count for it.
-- columns: calls, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd, unpriced_calls
-- column lines_added: Lines that those calls' edits added, as far as file_changes knows them.
-- column lines_removed: Lines that they removed.
-- column commits: Commits that those calls made, as in commits.
-- column pushes: Pushes.
-- columns: lower_bound_calls

with edits as (
    select
        call_id,
        sum(lines_added) as lines_added,
        sum(lines_removed) as lines_removed
    from file_changes
    group by call_id
),

operations as (
    select
        call_id,
        count(*) filter (where operation = 'commit') as commits,
        count(*) filter (where operation = 'push') as pushes
    from git_operations
    group by call_id
),

totals as (
    select
        usage.pull_request,
        count(distinct usage.session_id) as sessions,
        unnest(_totals(usage)),
        coalesce(sum(edits.lines_added), 0)::bigint as lines_added,
        coalesce(sum(edits.lines_removed), 0)::bigint as lines_removed,
        coalesce(sum(operations.commits), 0)::bigint as commits,
        coalesce(sum(operations.pushes), 0)::bigint as pushes
    from usage
    left join edits on usage.call_id = edits.call_id
    left join operations on usage.call_id = operations.call_id
    group by usage.pull_request
)

select
    * exclude (lower_bound_calls),
    lower_bound_calls
from totals
order by pull_request is null asc, cost_usd desc nulls last, pull_request asc
