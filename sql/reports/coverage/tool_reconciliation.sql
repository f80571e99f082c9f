-- How do the tool-use blocks in the logs come down to distinct tool calls?
--
-- Blocks are counted in all stored files, and a filter picks them with their call. Echoes inside other types of
-- record, such as progress, are no blocks.
--
-- grain: one row
-- column blocks: Tool-use blocks in assistant lines.
-- column repeats: Those that repeat a call in its own file.
-- column copies: Those that repeat it in another file.
-- column calls: What is left, which is the number of rows in tool_calls.

select
    coalesce(sum(1 + tool_calls.repeats + tool_calls.copies), 0)::bigint as blocks,
    coalesce(sum(tool_calls.repeats), 0)::bigint as repeats,
    coalesce(sum(tool_calls.copies), 0)::bigint as copies,
    count(*) as calls
from tool_calls
