-- How many lines carry each response, and what would they add up to?
--
-- Never add these to usage: they show what a sum over the lines of the logs would get wrong.
--
-- main: ts, entry, lines, output_tokens, cost_usd, session_id
-- grain: file_id, byte_offset, entry
-- dated by: ts
-- exports: source, project, session_id, agent_id, thread_id, client, call_id, entry
-- columns: file_id
-- column byte_offset: Where the response's first line starts.
-- columns: source, project
-- column session_id: The session where it first happened.
-- columns: agent_id, ts, thread_id, client
-- column call_id: The model call. It joins to usage. Null for a synthetic line.
-- column entry: own (lines in the response's own file), copied (in other files) or synthetic (a line by the client).
-- column lines: How many lines.
-- column output_tokens: The sum of their output counts.
-- column cost_usd: The cost of all their counts, at the call's rates. Null if the model has no price.

select
    lines.file_id,
    lines.byte_offset,
    lines.source,
    lines.project,
    lines.session_id,
    lines.agent_id,
    lines.ts,
    lines.thread_id,
    lines.client,
    lines.call_id,
    lines.entry,
    lines.lines,
    lines.output_tokens,
    case
        when lines.entry = 'synthetic' then 0
        else
            lines.input_tokens * calls.input_rate
            + lines.output_tokens * calls.output_rate
            + lines.cache_read_tokens * calls.cache_read_rate
            + lines.cache_write_5m_tokens * calls.cache_write_5m_rate
            + lines.cache_write_1h_tokens * calls.cache_write_1h_rate
            + lines.web_searches * calls.web_search_rate
    end as cost_usd
from resolved.response_lines as lines
left join _priced_calls as calls on lines.call_id = calls.call_id
