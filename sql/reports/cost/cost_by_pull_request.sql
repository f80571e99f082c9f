-- What did each pull request cost?
--
-- Work comes before its pull request, so a call counts for the next one that its session linked. Calls after the last
-- link, and calls with no time, count for the last. No call counts twice.
--
-- grain: pull_request
-- column pull_request: Its URL, or else repository#number. Null for the sessions that linked none.
-- column sessions: Sessions whose calls count for it.
-- column calls: Billed model calls.
-- column input_tokens: Prompt tokens that were neither read from the cache nor written to it.
-- column output_tokens: Output tokens, thinking included.
-- column cache_read_tokens: Prompt tokens read from the cache.
-- column cache_write_tokens: Prompt tokens written to the cache.
-- column cost_usd: The cost of the priced calls. Null if no call has a price.
-- column unpriced_calls: Calls whose cost is unknown.
-- column lines_added: Lines that those calls' edits added, as far as file_changes knows them.
-- column lines_removed: Lines that they removed.
-- column commits: Commits, as in git_operations.
-- column pushes: Pushes.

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
)

select
    usage.pull_request,
    count(distinct usage.session_id) as sessions,
    count(*) as calls,
    sum(usage.input_tokens)::bigint as input_tokens,
    sum(usage.output_tokens)::bigint as output_tokens,
    sum(usage.cache_read_tokens)::bigint as cache_read_tokens,
    sum(usage.cache_write_tokens)::bigint as cache_write_tokens,
    sum(usage.cost_usd) as cost_usd,
    count(*) - count(usage.cost_usd) as unpriced_calls,
    coalesce(sum(edits.lines_added), 0)::bigint as lines_added,
    coalesce(sum(edits.lines_removed), 0)::bigint as lines_removed,
    coalesce(sum(operations.commits), 0)::bigint as commits,
    coalesce(sum(operations.pushes), 0)::bigint as pushes
from usage
left join edits on usage.call_id = edits.call_id
left join operations on usage.call_id = operations.call_id
group by usage.pull_request
order by usage.pull_request is null asc, round(sum(usage.cost_usd), 9) desc nulls last, usage.pull_request asc
