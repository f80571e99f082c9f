-- How well does the cache work in each project?
--
-- main: project, hit_rate, saved_usd, calls, cache_read_tokens, cache_write_tokens
-- grain: project
-- exports: project
-- columns: project, calls, hit_rate, saved_usd, input_tokens, cache_read_tokens, cache_write_tokens, unpriced_calls

select
    project,
    unnest(_cache_totals(usage))
from usage
group by project
order by sum(context_tokens) desc, project asc
