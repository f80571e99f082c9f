-- What did each git branch cost?
--
-- grain: project, git_branch
-- exports: project, git_branch
-- column project: The directory that the session started in.
-- column git_branch: The branch that was checked out at the time of the call. Null if the log names none.
-- column sessions: Sessions that made a call on it.
-- column calls: Billed model calls.
-- column input_tokens: Prompt tokens that were neither read from the cache nor written to it.
-- column output_tokens: Output tokens, thinking included.
-- column cache_read_tokens: Prompt tokens read from the cache.
-- column cache_write_tokens: Prompt tokens written to the cache.
-- column cost_usd: The cost of the priced calls. Null if no call has a price.
-- column unpriced_calls: Calls whose cost is unknown.

select
    project,
    git_branch,
    count(distinct session_id) as sessions,
    count(*) as calls,
    sum(input_tokens)::bigint as input_tokens,
    sum(output_tokens)::bigint as output_tokens,
    sum(cache_read_tokens)::bigint as cache_read_tokens,
    sum(cache_write_tokens)::bigint as cache_write_tokens,
    sum(cost_usd) as cost_usd,
    count(*) - count(usage.cost_usd) as unpriced_calls
from usage
group by all
order by round(sum(usage.cost_usd), 9) desc nulls last, project asc, git_branch asc
