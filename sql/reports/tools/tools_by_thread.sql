-- How do main threads and subagents differ in their use of tools?
--
-- grain: thread, tool_name
-- exports: thread, tool_name
-- column thread: main or subagent.
-- columns: tool_name
-- column calls: Calls, with or without a result.
-- columns: errors, denials, error_rate, p50_ms, p95_ms

select
    case when agent_id is null then 'main' else 'subagent' end as thread,
    tool_name,
    count(*) as calls,
    count(*) filter (where outcome = 'error') as errors,
    count(*) filter (where outcome = 'denied') as denials,
    errors / nullif(count(*) filter (where outcome != 'no_result'), 0) as error_rate,
    quantile_disc(duration_ms, 0.5) filter (where outcome in ('ok', 'error')) as p50_ms,
    quantile_disc(duration_ms, 0.95) filter (where outcome in ('ok', 'error')) as p95_ms
from tool_calls
group by thread, tool_name
order by thread asc, calls desc, tool_name asc
