-- Which client versions were the first and the last to write each record type and key?
--
-- A record with no version of its own takes that of its file at that point; a file that names none is left out. A
-- filter picks the types and keys, and their figures still cover all the logs.
--
-- main: what, name, first_version, last_version, records
-- grain: client, what, name
-- exports: what, first_version, last_version, client
-- columns: what
-- column name: The record type, or the top-level key.
-- column first_version: The lowest version that wrote it.
-- column last_version: The highest.
-- column versions: How many versions wrote it.
-- column records: Records that have it.
-- columns: client

with shapes as (
    select
        client,
        type,
        key_set
    from event_shapes
    where version is not null
    group by all
),

picked as (
    select
        client,
        [type] || coalesce(from_json(key_set, '["varchar"]'), []) as type_and_keys,
        unnest(type_and_keys) as name,
        case when generate_subscripts(type_and_keys, 1) = 1 then 'type' else 'key' end as what
    from shapes
)

select
    history.what,
    history.name,
    arg_min(history.version, history.version_order) as first_version,
    arg_max(history.version, history.version_order) as last_version,
    count(*) as versions,
    sum(history.records)::bigint as records,
    history.client
from version_history as history
semi join picked on history.client = picked.client and history.what = picked.what and history.name = picked.name
group by all
order by history.client asc, history.what desc, min(history.version_order) asc, history.name asc
