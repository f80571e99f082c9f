-- What did the calls for each MCP server cost?
--
-- These are the whole calls, and not only what it added to them: context_sources has that. Older clients attribute
-- no calls.
--
-- grain: mcp_server
-- exports: mcp_server
-- column mcp_server: The server that the client attributes the calls to. Null for all other calls.
-- column calls: Billed model calls.
-- column output_tokens: Output tokens, thinking included.
-- column cost_usd: The cost of the priced calls. Null if no call has a price.
-- column share: Its share of the whole cost, from 0 to 1.
-- column unpriced_calls: Calls whose cost is unknown.

select
    attributed_mcp_server as mcp_server,
    count(*) as calls,
    sum(usage.output_tokens)::bigint as output_tokens,
    sum(usage.cost_usd) as cost_usd,
    sum(usage.cost_usd) / nullif(sum(sum(usage.cost_usd)) over (), 0) as share,
    count(*) - count(usage.cost_usd) as unpriced_calls
from usage
group by attributed_mcp_server
order by round(sum(usage.cost_usd), 9) desc nulls last, attributed_mcp_server asc
