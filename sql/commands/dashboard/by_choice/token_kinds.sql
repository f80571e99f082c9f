-- The costs of cost_by_token_kind, where there is any.

with days as ( -- noqa: ST03
    select
        ts::date as day,
        repository,
        unnest(['input', 'output', 'cache_read', 'cache_write_5m', 'cache_write_1h', 'web_search']) as kind,
        unnest([
            sum(input_tokens * input_rate),
            sum(output_tokens * output_rate),
            sum(cache_read_tokens * cache_read_rate),
            sum(cache_write_5m_tokens * cache_write_5m_rate),
            sum(cache_write_1h_tokens * cache_write_1h_rate),
            sum(web_searches * web_search_rate)
        ]) as usd
    from usage
    group by day, repository
)

select
    place,
    period,
    kind,
    round(sum(usd), 6) as cost_usd
from _by_choice('days')
group by all
having sum(usd) > 0
order by cost_usd desc, kind asc
