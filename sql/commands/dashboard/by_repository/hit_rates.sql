-- The hit rate of cache_by_day, on the latest 2,000 days that have one.

select
    place,
    day,
    round(sum(cache_read_tokens) / sum(input_tokens + cache_read_tokens + cache_write_tokens), 6) as hit_rate
from _by_repository('_activity')
where day is not null and input_tokens + cache_read_tokens + cache_write_tokens > 0
group by place, day
qualify row_number() over (partition by place order by day desc) <= 2000
order by day
