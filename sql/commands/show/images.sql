-- The records of one session in which the person's message has an image.

with messages_with_images as materialized (
    select distinct
        file_id,
        byte_offset,
        position
    from content_blocks
    where session_id = ? and block_type = 'image' and role = 'user'
)

select
    wanted.position,
    records.raw
from stored.events as records
inner join messages_with_images as wanted
    on records.file_id = wanted.file_id and records.byte_offset = wanted.byte_offset
order by wanted.position
