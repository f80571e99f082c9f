-- What did each machine or person cost?
--
-- A call that several hold counts once. With `--from` it goes to the source with the fuller copy, or else to the first
-- by name.
--
-- grain: source
-- exports: source
-- column source: The machine, or an export's label.
-- column sessions: Sessions that made a call.
-- column calls: Billed model calls.
-- column input_tokens: Prompt tokens that were neither read from the cache nor written to it.
-- column output_tokens: Output tokens, thinking included.
-- column cache_read_tokens: Prompt tokens read from the cache.
-- column cache_write_tokens: Prompt tokens written to the cache.
-- column cost_usd: The cost of the priced calls. Null if no call has a price.
-- column unpriced_calls: Calls whose cost is unknown.

select
    source,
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
order by round(sum(usage.cost_usd), 9) desc nulls last, source asc
