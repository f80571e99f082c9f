-- Each day's cost, with its bounds in Unix seconds, so that the status line needs no time zone.

select
    epoch(day::timestamptz) as starts_at,
    epoch((day + 1)::timestamptz) as ends_at,
    cost_usd,
    unpriced_calls
from daily_usage
