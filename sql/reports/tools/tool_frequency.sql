-- Which tools are called most, how often do they fail, and how long do they take?
--
-- main: tool_name, calls, errors, error_rate, denials, p50_ms, p95_ms
-- grain: tool_name
-- exports: tool_name
-- columns: tool_name
-- column calls: Calls, with or without a result.
-- columns: errors, denials, error_rate, p50_ms, p95_ms

with totals as (
    select
        tool_name,
        unnest(_tool_totals(tool_calls))
    from tool_calls
    group by tool_name
)

select * from totals
order by calls desc, tool_name asc
