-- Which top-level keys does each type of record have?
--
-- Spellings of one name, such as sessionId and session_id, are next to each other.
--
-- main: type, key, records, share
-- grain: type, key
-- exports: type
-- column type: The record's type. Null for records that have none.
-- column key: The key, in its own letter case.
-- column records: Records of the type that have it, in the current version of each log.
-- column share (share): Their share of the records of that type, from 0 to 1.

with key_sets as (
    select
        type,
        key_set,
        count(*) as records,
        sum(count(*)) over (partition by type) as type_records
    from event_shapes
    group by type, key_set
),

keys as (
    select
        type,
        unnest(from_json(key_set, '["varchar"]')) as key,
        records,
        type_records
    from key_sets
)

select
    type,
    key,
    sum(records)::bigint as records,
    sum(keys.records) / any_value(type_records) as share
from keys
group by type, key
order by type, lower(replace(key, '_', '')), key
