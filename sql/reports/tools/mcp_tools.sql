-- Which MCP servers are used, and which of their tools?
--
-- main: mcp_server, mcp_tool, calls, errors, error_rate, denials, p50_ms, p95_ms
-- grain: mcp_server, mcp_tool
-- exports: mcp_server, mcp_tool
-- column mcp_server: The server.
-- column server_calls: Calls to all of its tools. It repeats on each of the server's rows.
-- column mcp_tool: The tool's name on that server.
-- column calls: Calls, with or without a result.
-- columns: errors, denials, error_rate, p50_ms, p95_ms

with totals as (
    select
        mcp_server,
        mcp_tool,
        unnest(_tool_totals(tool_calls))
    from tool_calls
    where mcp_server is not null
    group by mcp_server, mcp_tool
)

select
    mcp_server,
    (sum(calls) over (partition by mcp_server))::bigint as server_calls,
    * exclude (mcp_server)
from totals
order by server_calls desc, mcp_server asc, calls desc, mcp_tool asc
