-- What drove each day's cost: carrying the context, new input, cache misses or output?
--
-- The five costs add up to cost_usd. Calls with no price are only in unpriced_calls. `ccetl explain` compares two
-- periods by these figures.
--
-- main: day, repository, cost_usd, carried_usd, new_usd, output_usd, rewritten_usd
-- grain: day, repository
-- exports: repository
-- columns: day, repository
-- column calls: Billed model calls that have a price.
-- column carried_tokens: Prompt tokens that were cached before: those read, and those written again after a miss.
-- column carried_usd: All of those at the price of a read.
-- column rewritten_tokens: The part of them that was written again.
-- column rewritten_usd: What that cost beyond a read, as in cache_misses.
-- column new_tokens: The other prompt tokens.
-- column new_usd: Their cost.
-- columns: output_tokens
-- column output_usd: Their cost.
-- column web_searches: Billed searches.
-- column web_search_usd: Their cost.
-- column cost_usd: The whole cost. Null if no call has a price.
-- columns: unpriced_calls, lower_bound_calls

with calls as (
    select
        *,
        cost_usd is not null as is_priced,
        cache_write_5m_tokens * cache_write_5m_rate + cache_write_1h_tokens * cache_write_1h_rate as write_usd,
        write_usd * rewritten_tokens / greatest(cache_write_tokens, 1) as rewrite_usd
    from usage
)

select
    ts::date as day,
    repository,
    count(calls.cost_usd) as calls,
    sum(is_priced::int * (cache_read_tokens + calls.rewritten_tokens))::bigint as carried_tokens,
    sum((cache_read_tokens + calls.rewritten_tokens) * cache_read_rate) as carried_usd,
    sum(is_priced::int * calls.rewritten_tokens)::bigint as rewritten_tokens,
    sum(rewrite_usd - calls.rewritten_tokens * cache_read_rate) as rewritten_usd,
    sum(is_priced::int * (input_tokens + cache_write_tokens - calls.rewritten_tokens))::bigint as new_tokens,
    sum(input_tokens * input_rate + write_usd - rewrite_usd) as new_usd,
    sum(is_priced::int * calls.output_tokens)::bigint as output_tokens,
    sum(calls.output_tokens * output_rate) as output_usd,
    sum(is_priced::int * calls.web_searches)::bigint as web_searches,
    sum(calls.web_searches * web_search_rate) as web_search_usd,
    sum(calls.cost_usd) as cost_usd,
    count(*) - count(calls.cost_usd) as unpriced_calls,
    _totals(calls).lower_bound_calls as lower_bound_calls
from calls
group by day, repository
order by day, repository
