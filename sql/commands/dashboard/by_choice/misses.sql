-- The figures of cache_miss_causes.

with misses as ( -- noqa: ST03
    select
        cache_misses.ts::date as day,
        homes.repository,
        cache_misses.cause,
        cache_misses.rewritten_tokens,
        cache_misses.extra_cost_usd
    from cache_misses
    left join (select session_id, min(repository) as repository from _activity group by all) as homes
        on cache_misses.session_id = homes.session_id
)

select
    place,
    period,
    left(cause, 100) as cause,
    count(*) as misses,
    sum(rewritten_tokens)::bigint as rewritten_tokens,
    round(sum(extra_cost_usd), 6) as extra_cost_usd
from _by_choice('misses') as chosen
group by place, period, chosen.cause
qualify row_number() over (partition by place, period order by sum(chosen.extra_cost_usd) desc nulls last) <= 40
order by round(sum(chosen.extra_cost_usd), 9) desc nulls last, chosen.cause asc
