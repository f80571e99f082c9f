-- Which sessions cost most?
--
-- Subagents count for their session. A date filter keeps only the calls in the period, whereas the view sessions shows
-- each session whole.
--
-- grain: session_id
-- exports: session_id, project
-- column session_id: The session.
-- column project: The directory that the session started in.
-- column first_ts: Its first call.
-- column calls: Billed model calls.
-- column input_tokens: Prompt tokens that were neither read from the cache nor written to it.
-- column output_tokens: Output tokens, thinking included.
-- column cache_read_tokens: Prompt tokens read from the cache.
-- column cache_write_tokens: Prompt tokens written to the cache.
-- column cost_usd: The cost of the priced calls. Null if no call has a price.
-- column unpriced_calls: Calls whose cost is unknown.
-- column title: The session's title.

with totals as (
    select
        session_id,
        project,
        min(ts) as first_ts,
        count(*) as calls,
        sum(input_tokens)::bigint as input_tokens,
        sum(output_tokens)::bigint as output_tokens,
        sum(cache_read_tokens)::bigint as cache_read_tokens,
        sum(cache_write_tokens)::bigint as cache_write_tokens,
        sum(cost_usd) as cost_usd,
        count(*) - count(usage.cost_usd) as unpriced_calls
    from usage
    group by all
)

select
    totals.*,
    sessions.title
from totals
left join sessions on totals.session_id = sessions.session_id
order by round(totals.cost_usd, 9) desc nulls last, totals.session_id asc
