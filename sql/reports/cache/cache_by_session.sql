-- How well did the cache work in each session, its subagents included?
--
-- main: session_id, title, hit_rate, saved_usd, calls
-- grain: session_id
-- exports: session_id, project
-- columns: session_id, project, calls, hit_rate, saved_usd, input_tokens, cache_read_tokens, cache_write_tokens,
--   unpriced_calls, title

with totals as (
    select
        session_id,
        project,
        unnest(_cache_totals(usage))
    from usage
    group by session_id, project
)

select
    totals.*,
    sessions.title
from totals
left join sessions on totals.session_id = sessions.session_id
order by totals.input_tokens + totals.cache_read_tokens + totals.cache_write_tokens desc, totals.session_id asc
