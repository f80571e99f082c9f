-- The tool-use blocks to leave out: all but the first of each.
--
-- grain: file_id, byte_offset, block_number
-- reuse: Only what has a copy is here.

with repeated as (
    select tool_key
    from stored.tool_uses
    group by all
    having count(*) > 1
)

select
    uses.file_id,
    uses.byte_offset,
    uses.block_number
from stored.tool_uses as uses
inner join repeated on uses.tool_key = repeated.tool_key
inner join _threads as threads on uses.thread_key = threads.thread_key
qualify row_number() over (
    partition by uses.tool_key order by threads.position, uses.byte_offset, uses.block_number
) > 1
