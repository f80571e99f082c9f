-- How was each tool used, day by day?
--
-- grain: day, tool_name
-- exports: tool_name
-- columns: day, tool_name
-- column calls: Calls, with or without a result.
-- columns: errors, denials, error_rate, p50_ms, p95_ms

select
    ts::date as day,
    tool_name,
    count(*) as calls,
    count(*) filter (where outcome = 'error') as errors,
    count(*) filter (where outcome = 'denied') as denials,
    errors / nullif(count(*) filter (where outcome != 'no_result'), 0) as error_rate,
    quantile_disc(duration_ms, 0.5) filter (where outcome in ('ok', 'error')) as p50_ms,
    quantile_disc(duration_ms, 0.95) filter (where outcome in ('ok', 'error')) as p95_ms
from tool_calls
group by day, tool_name
order by day asc, calls desc, tool_name asc
