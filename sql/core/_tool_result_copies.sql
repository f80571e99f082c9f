-- The tool results to leave out. The first of each stands, unless a compaction left that one blank.
--
-- grain: file_id, byte_offset, block_number
-- reuse: Only what has a copy is here.

with repeated as (
    select tool_key
    from stored.tool_results
    group by all
    having count(*) > 1
)

select
    results.file_id,
    results.byte_offset,
    results.block_number
from stored.tool_results as results
inner join repeated on results.tool_key = repeated.tool_key
inner join _threads as threads on results.thread_key = threads.thread_key
qualify row_number() over (
    partition by results.tool_key
    order by results.result_chars = 0, threads.position, results.byte_offset, results.block_number
) > 1
