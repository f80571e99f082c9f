-- What did the calls for each MCP server cost?
--
-- These are the whole calls, and not only what it added to them: context_sources has that. Older clients attribute
-- no calls.
--
-- main: mcp_server, cost_usd, share, calls, output_tokens
-- grain: mcp_server
-- exports: mcp_server
-- column mcp_server: The server that the client attributes the calls to. Null for all other calls.
-- columns: calls, output_tokens, cost_usd, share, unpriced_calls, lower_bound_calls

with totals as (
    select
        attributed_mcp_server as mcp_server,
        unnest(_totals(usage))
    from usage
    group by attributed_mcp_server
)

select
    mcp_server,
    calls,
    output_tokens,
    cost_usd,
    cost_usd / nullif(sum(cost_usd) over (), 0) as share,
    unpriced_calls,
    lower_bound_calls
from totals
order by cost_usd desc nulls last, mcp_server asc
