-- The twelve causes of cache misses that cost most.

select
    cause,
    misses,
    rewritten_tokens,
    extra_cost_usd
from cache_miss_causes
order by round(extra_cost_usd, 9) desc nulls last, cause asc
limit 12
