-- Is a message's content a string or a list, and which types of block does it hold?
--
-- This counts what is written in the current version of each log, copies included. The view content_blocks has each
-- block once.
--
-- grain: role, content_shape, block_type
-- column role: user or assistant.
-- column content_shape: string or list. Null where the content is neither.
-- column block_type: The block's type. A string is one text block. Null for content with no block.
-- column blocks: Blocks of that type.
-- column records: Records that hold one.
-- column share: Their share of that role's records, from 0 to 1. A record can hold several types.

with lines as (
    select
        file_id,
        byte_offset,
        thread_key,
        ts,
        'user' as role,
        content_shape
    from stored.user_lines
    union all
    select
        file_id,
        byte_offset,
        thread_key,
        ts,
        'assistant' as role,
        content_shape
    from stored.calls
    where call_index = 0 and call_type in ('response', 'synthetic')
),

current_lines as (
    select
        lines.*,
        count(*) over (partition by lines.role) as role_records
    from lines
    inner join _threads as threads on lines.thread_key = threads.thread_key
    semi join _current_logs as logs on lines.file_id = logs.file_id
    where _in_scope(threads.source, threads.project, threads.session_id, lines.ts)
),

all_blocks as (
    select
        file_id,
        byte_offset,
        block_type
    from stored.texts
    union all
    select
        file_id,
        byte_offset,
        'tool_use' as block_type
    from stored.tool_uses
    union all
    select
        file_id,
        byte_offset,
        'tool_result' as block_type
    from stored.tool_results
),

line_blocks as (
    select
        *,
        count(*) as blocks
    from all_blocks
    group by all
)

select
    lines.role,
    lines.content_shape,
    line_blocks.block_type,
    coalesce(sum(line_blocks.blocks), 0)::bigint as blocks,
    count(*) as records,
    count(*) / any_value(lines.role_records) as share
from current_lines as lines
left join line_blocks on lines.file_id = line_blocks.file_id and lines.byte_offset = line_blocks.byte_offset
group by all
order by lines.role asc, records desc, lines.content_shape asc, line_blocks.block_type asc
