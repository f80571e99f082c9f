-- Which MCP servers are used, and which of their tools?
--
-- grain: mcp_server, mcp_tool
-- exports: mcp_server, mcp_tool
-- column mcp_server: The server.
-- column server_calls: Calls to all of its tools. It repeats on each of the server's rows.
-- column mcp_tool: The tool's name on that server.
-- column calls: Calls, with or without a result.
-- columns: errors, denials, error_rate, p50_ms, p95_ms

select
    mcp_server,
    (sum(count(*)) over (partition by mcp_server))::bigint as server_calls,
    mcp_tool,
    count(*) as calls,
    count(*) filter (where outcome = 'error') as errors,
    count(*) filter (where outcome = 'denied') as denials,
    errors / nullif(count(*) filter (where outcome != 'no_result'), 0) as error_rate,
    quantile_disc(duration_ms, 0.5) filter (where outcome in ('ok', 'error')) as p50_ms,
    quantile_disc(duration_ms, 0.95) filter (where outcome in ('ok', 'error')) as p95_ms
from tool_calls
where mcp_server is not null
group by mcp_server, mcp_tool
order by server_calls desc, mcp_server asc, calls desc, mcp_tool asc
