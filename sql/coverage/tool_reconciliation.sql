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

with blocks_by_thread as (
    select
        tool_key,
        thread_key,
        count(*) as blocks
    from stored.tool_uses
    group by all
),

matched as (
    select
        found.blocks,
        found.thread_key = uses.thread_key as is_original
    from _tool_uses as uses
    inner join blocks_by_thread as found on uses.tool_key = found.tool_key
    where _in_scope(uses.source, uses.project, uses.session_id, uses.ts)
)

select
    coalesce(sum(blocks), 0)::bigint as blocks,
    coalesce(sum(matched.blocks - 1) filter (where is_original), 0)::bigint as repeats,
    coalesce(sum(matched.blocks) filter (where not is_original), 0)::bigint as copies,
    count(*) filter (where is_original) as calls
from matched
