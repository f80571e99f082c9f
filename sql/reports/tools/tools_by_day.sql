-- How was each tool used, day by day?
--
-- grain: day, tool_name
-- exports: tool_name
-- column day: The day, in the connection's time zone. Null for calls with no time.
-- column tool_name: The tool as the model named it, such as Bash.
-- column calls: Calls, with or without a result.
-- column errors: Calls that failed. A denial or an interruption is no error.
-- column denials: Calls that a person, a rule or a hook refused.
-- column error_rate: Errors as a share of the calls that have a result. Null if none has.
-- column p50_ms: The median time from call to result, with any wait for permission, over the calls that ran to an end.
-- column p95_ms: The time that 95% of those calls kept within.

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
