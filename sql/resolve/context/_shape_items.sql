-- The system prompt and each tool of each shape that a request was sent with.
--
-- grain: shape_key, kind, name, tool

with shapes as (
    select distinct
        (detail ->> 'shape_key')::bigint as shape_key,
        detail -> 'items' as items
    from stored.notes
    where kind = 'request_shape'
)

select
    shape_key,
    unnest(
        from_json(items, '[{
            "kind": "varchar", "name": "varchar", "tool": "varchar", "part": "varchar",
            "chars": "bigint", "text_key": "bigint", "is_deferred": "boolean"
        }]'),
        recursive := true
    ) as item
from shapes
