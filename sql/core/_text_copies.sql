-- The text, thinking and other such blocks to leave out.
--
-- On the user's side a block goes with its line. In a response it is known by its content, and by how many equal
-- blocks its thread wrote at earlier times, so that a response can say the same thing twice.
--
-- grain: file_id, byte_offset, block_number
-- reuse: Only what has a copy is here.

with response_blocks as (
    select
        texts.* exclude (call_key, text, block_type),
        coalesce(gateway.call_key, texts.call_key) as call_key
    from stored.texts as texts
    left join _gateway_lines as gateway on texts.file_id = gateway.file_id and texts.byte_offset = gateway.byte_offset
    where texts.call_key is not null
),

repeated as (
    select
        call_key,
        content_key
    from response_blocks
    group by all
    having count(*) > 1
),

numbered as (
    select
        blocks.*,
        threads.position,
        dense_rank() over (
            partition by blocks.thread_key, blocks.call_key, blocks.content_key order by blocks.ts, blocks.block_number
        ) as occurrence
    from response_blocks as blocks
    inner join repeated on blocks.call_key = repeated.call_key and blocks.content_key = repeated.content_key
    inner join _threads as threads on blocks.thread_key = threads.thread_key
),

kept_lines as (
    select
        file_id,
        byte_offset
    from _user_messages
    union all
    select
        file_id,
        byte_offset
    from _tool_results
)

select
    file_id,
    byte_offset,
    block_number
from numbered
qualify row_number() over (partition by call_key, content_key, occurrence order by position, byte_offset) > 1
union all
select
    texts.file_id,
    texts.byte_offset,
    texts.block_number
from stored.texts as texts
anti join kept_lines on texts.file_id = kept_lines.file_id and texts.byte_offset = kept_lines.byte_offset
where texts.call_key is null
