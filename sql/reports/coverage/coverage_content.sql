-- Is a message's content a string or a list, and which types of block does it hold?
--
-- This counts what is written in the current version of each log, copies included. The view content_blocks has each
-- block once.
--
-- main: role, content_shape, block_type, blocks, records, share
-- grain: role, content_shape, block_type
-- exports: role, content_shape, block_type
-- column role: user or assistant.
-- column content_shape: string or list. Null where the content is neither.
-- column block_type: The block's type. A string is one text block. Null for content with no block.
-- column blocks: Blocks of that type.
-- column records: Records that hold one.
-- column share (share): Their share of that role's records, from 0 to 1. A record can hold several types.

with shapes as (
    select
        role,
        content_shape,
        block_types,
        count(*) as records,
        sum(count(*)) over (partition by role) as role_records
    from event_shapes
    where role is not null
    group by role, content_shape, block_types
),

blocks as (
    select
        *,
        unnest(coalesce(block_types, [null])) as block_type
    from shapes
),

by_shape as (
    select
        * exclude (records),
        any_value(records) as records,
        sum(case when block_types is not null then blocks.records else 0 end) as blocks
    from blocks
    group by all
)

select
    role,
    content_shape,
    block_type,
    sum(blocks)::bigint as blocks,
    sum(records)::bigint as records,
    sum(by_shape.records) / any_value(role_records) as share
from by_shape
group by role, content_shape, block_type
order by role asc, sum(by_shape.records) desc, content_shape asc, block_type asc
