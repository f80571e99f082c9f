-- How was each tool used, day by day?
--
-- main: day, tool_name, calls, errors, error_rate, denials, p50_ms, p95_ms
-- grain: day, tool_name
-- exports: tool_name
-- columns: day, tool_name
-- column calls: Calls, with or without a result.
-- columns: errors, denials, error_rate, p50_ms, p95_ms

with totals as (
    select
        ts::date as day,
        tool_name,
        unnest(_tool_totals(tool_calls))
    from tool_calls
    group by day, tool_name
)

select * from totals
order by day asc, calls desc, tool_name asc
