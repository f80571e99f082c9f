-- Which top-level keys do the records have?
--
-- main: key, records, share
-- grain: key
-- column key: The key, in its own letter case.
-- column records: Records that have it, in the current version of each log.
-- column share (share): Their share of all records, from 0 to 1.

with key_sets as (
    select
        key_set,
        count(*) as records,
        sum(count(*)) over () as all_records
    from event_shapes
    group by key_set
),

keys as (
    select
        unnest(from_json(key_set, '["varchar"]')) as key,
        records,
        all_records
    from key_sets
)

select
    key,
    sum(records)::bigint as records,
    sum(keys.records) / any_value(all_records) as share
from keys
group by key
order by records desc, key asc
