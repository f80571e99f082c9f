-- How do main threads and subagents differ in their use of tools?
--
-- main: thread, tool_name, calls, errors, error_rate, denials, p50_ms, p95_ms
-- grain: thread, tool_name
-- exports: thread, tool_name
-- column thread: main or subagent.
-- columns: tool_name
-- column calls: Calls, with or without a result.
-- columns: errors, denials, error_rate, p50_ms, p95_ms

with totals as (
    select
        case when agent_id is null then 'main' else 'subagent' end as thread,
        tool_name,
        unnest(_tool_totals(tool_calls))
    from tool_calls
    group by thread, tool_name
)

select * from totals
order by thread asc, calls desc, tool_name asc
