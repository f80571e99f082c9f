-- The costliest cache misses for which the log shows what had changed.

select
    ts,
    changed,
    rewritten_tokens,
    extra_cost_usd
from cache_misses
where changed is not null
order by extra_cost_usd desc nulls last, ts asc
limit 5
