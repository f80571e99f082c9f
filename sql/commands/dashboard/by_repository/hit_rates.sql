-- The hit rate of cache_by_day, on the latest 2,000 days that have one.

select
    place,
    day,
    round(_hit_rate(placed), 6) as hit_rate
from _by_repository('_activity') as placed
where day is not null and input_tokens + cache_read_tokens + cache_write_tokens > 0
group by place, day
qualify row_number() over (partition by place order by day desc) <= 2000
order by day
