-- The hit rate on the latest 750 days that have one, and what the cache saved on all days.

select
    day,
    round(hit_rate, 4) as hit_rate,
    sum(saved_usd) over () as total_saved_usd
from cache_by_day
qualify day is not null and hit_rate is not null
order by day desc
limit 750
