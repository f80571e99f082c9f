-- What did each repository cost, over all its worktrees and clones?
--
-- main: repository, cost_usd, sessions, calls, output_tokens
-- grain: repository
-- exports: repository
-- columns: repository
-- column projects: The folders that its sessions started in.
-- columns: sessions, calls, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd,
--   unpriced_calls, lower_bound_calls

select
    repository,
    count(distinct project) as projects,
    count(distinct session_id) as sessions,
    unnest(_totals(usage))
from usage
group by repository
order by _totals(usage).cost_usd desc nulls last, repository asc
