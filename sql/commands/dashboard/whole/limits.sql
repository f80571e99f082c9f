-- The latest 1,000 windows.

select
    client,
    left(limit_name, 60) as limit_name,
    started_at::timestamp as started_at,
    resets_at::timestamp as resets_at,
    used_share,
    is_reached,
    calls,
    round(cost_usd, 6) as cost_usd,
    round(cost_per_percent_usd, 6) as cost_per_percent_usd
from limit_windows
order by limit_windows.resets_at desc, client asc, limit_name asc
limit 1000
