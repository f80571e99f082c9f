-- Which tool results cost most to carry?
--
-- A result stays in its thread's prompt until the next compaction, and every later call pays for it again. This is an
-- estimate. It takes four characters as a token and leaves images out. The next call pays the price of a cache write
-- and the others that of a cache read, as if the cache never missed; a call that used no cache pays the input price.
-- It does not follow a result into a fork, nor see one that the client cleared early.
--
-- A filter picks the results, each with all of its later calls.
--
-- main: tool_name, target, estimated_cost_usd, estimated_tokens, session_id
-- grain: file_id, byte_offset, block_number
-- exports: tool_name, session_id, agent_id, tool_use_id, tool_call_id
-- columns: tool_name
-- column target: The start of the call's file, command, pattern, URL, query or description.
-- column estimated_tokens: The result's characters, divided by four.
-- column later_calls: Calls that had it in their prompt.
-- column estimated_cost_usd: What the priced ones paid for it. Null if none has a price.
-- column unpriced_calls: Later calls whose cost is unknown.
-- columns: session_id, agent_id
-- column ts: When the tool was called.
-- column tool_use_id: The API's id for the call, which gateways reuse.
-- column file_id: The file with the call.
-- column byte_offset: Where the call's line starts.
-- column block_number: The call's place among the blocks on its line, from 0.
-- column tool_call_id: The tool call. It joins to tool_calls.

select
    tools.tool_name,
    case
        when coalesce(tools.tool_action, '') not in ('skill', 'message')
            then regexp_replace(left(tools.target, 200), '\s+', ' ', 'g')
    end as target,
    carried.estimated_tokens,
    carried.later_calls,
    carried.estimated_cost_usd,
    carried.unpriced_calls,
    tools.session_id,
    tools.agent_id,
    tools.ts,
    tools.tool_use_id,
    tools.file_id,
    tools.byte_offset,
    tools.block_number,
    tools.tool_call_id
from tool_calls as tools
inner join carried_results as carried on tools.tool_call_id = carried.tool_call_id
order by round(carried.estimated_cost_usd, 9) desc nulls last, tools.ts asc, tools.tool_call_id asc
