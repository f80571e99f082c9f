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
-- column cost_usd: The cost of the priced calls, at list price. Null if no call has a price.
-- column unpriced_calls: Calls whose cost is unknown.

with links as (
    select
        session_id,
        coalesce(detail ->> 'url', concat(detail ->> 'repository', '#') || (detail ->> 'number')) as pull_request,
        coalesce(min(epoch_us(ts)), 1::bigint << 62) as linked_at_us,
        min(position) as first_position
    from _notes
    where kind = 'pull_request' and pull_request is not null
    group by session_id, pull_request
),

spans as (
    select
        session_id,
        pull_request,
        lag(linked_at_us, 1, -(1::bigint << 62)) over in_order as after_us
    from links
    window in_order as (partition by session_id order by linked_at_us, first_position)
    -- One that was linked at the same moment as the one before it has no span, unless it is the last.
    qualify after_us is distinct from linked_at_us or lead(pull_request) over in_order is null
)

select
    spans.pull_request,
    count(distinct usage.session_id) as sessions,
    count(*) as calls,
    sum(usage.input_tokens)::bigint as input_tokens,
    sum(usage.output_tokens)::bigint as output_tokens,
    sum(usage.cache_read_tokens)::bigint as cache_read_tokens,
    sum(usage.cache_write_tokens)::bigint as cache_write_tokens,
    sum(usage.cost_usd) as cost_usd,
    count(*) - count(usage.cost_usd) as unpriced_calls
from usage
asof left join spans
    on usage.session_id = spans.session_id and coalesce(epoch_us(usage.ts), (1::bigint << 62) + 1) > spans.after_us
group by spans.pull_request
order by spans.pull_request is null asc, round(sum(usage.cost_usd), 9) desc nulls last, spans.pull_request asc
