-- Which sessions cost most?
--
-- Subagents count for their session. A date filter keeps only the calls in the period, whereas the view sessions shows
-- each session whole.
--
-- main: session_id, title, cost_usd, first_ts, calls
-- grain: session_id
-- exports: session_id, project
-- columns: session_id, project
-- column first_ts: Its first call.
-- columns: calls, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd, unpriced_calls, title,
--   lower_bound_calls

with totals as (
    select
        session_id,
        project,
        min(ts) as first_ts,
        unnest(_totals(usage))
    from usage
    group by session_id, project
)

select
    totals.* exclude (lower_bound_calls),
    sessions.title,
    totals.lower_bound_calls
from totals
left join sessions on totals.session_id = sessions.session_id
order by totals.cost_usd desc nulls last, totals.session_id asc
