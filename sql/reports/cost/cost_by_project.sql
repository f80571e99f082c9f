-- What did each project cost?
--
-- main: project, cost_usd, sessions, calls, output_tokens
-- grain: project
-- exports: project
-- columns: project, sessions, calls, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd,
--   unpriced_calls, lower_bound_calls

select
    project,
    count(distinct session_id) as sessions,
    unnest(_totals(usage))
from usage
group by project
order by _totals(usage).cost_usd desc nulls last, project asc
