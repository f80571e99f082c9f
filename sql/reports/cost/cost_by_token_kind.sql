-- Which kind of token did the money go to?
--
-- main: kind, quantity, cost_usd, share
-- grain: kind
-- exports: kind
-- column kind: input, output, cache_read, cache_write_5m, cache_write_1h or web_search.
-- column quantity: Tokens, or searches. Those of calls with no price are included.
-- column cost_usd: Their cost. Null if no call has a price.
-- columns: share
-- column lower_bound_calls: For output, the calls whose count of it is only a lower bound. Otherwise 0.

with totals as (
    select
        [
            { 'kind': 'input', 'quantity': sum(input_tokens), 'usd': sum(input_tokens * input_rate) },
            { 'kind': 'output', 'quantity': sum(output_tokens), 'usd': sum(output_tokens * output_rate) },
            {
                'kind': 'cache_read',
                'quantity': sum(cache_read_tokens),
                'usd': sum(cache_read_tokens * cache_read_rate)
            },
            {
                'kind': 'cache_write_5m',
                'quantity': sum(cache_write_5m_tokens),
                'usd': sum(cache_write_5m_tokens * cache_write_5m_rate)
            },
            {
                'kind': 'cache_write_1h',
                'quantity': sum(cache_write_1h_tokens),
                'usd': sum(cache_write_1h_tokens * cache_write_1h_rate)
            },
            { 'kind': 'web_search', 'quantity': sum(web_searches), 'usd': sum(web_searches * web_search_rate) }
        ] as kinds,
        _totals(usage).lower_bound_calls as lower_bound_calls
    from usage
    having count(*) > 0
)

select
    kind,
    quantity::bigint as quantity,
    usd as cost_usd,
    usd / nullif(sum(usd) over (), 0) as share,
    case when kind = 'output' then lower_bound_calls else 0 end as lower_bound_calls
from (select unnest(kinds, recursive := true), lower_bound_calls from totals) as kinds
order by round(usd, 9) desc nulls last, kind asc
