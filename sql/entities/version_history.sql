-- Which record types and top-level keys did each version of the client write?
--
-- It covers the current version of every log. No filter applies, so that a version can be compared with all others.
--
-- main: version, what, name, records
-- grain: client, version, what, name
-- exports: client, version, what
-- columns: client, version
-- column version_order: Its rank among that client's versions in the logs, from 1, with 2.1.9 before 2.1.10.
-- columns: what
-- column name: The record type, or the top-level key.
-- column records: Records that have it.

with shapes as (
    select
        client,
        version,
        type,
        key_set,
        count(*) as records
    from _event_shapes
    group by all
),

names as (
    select
        * exclude (type, key_set),
        [type] || coalesce(from_json(key_set, '["varchar"]'), []) as type_and_keys,
        unnest(type_and_keys) as name,
        case when generate_subscripts(type_and_keys, 1) = 1 then 'type' else 'key' end as what
    from shapes
)

select
    client,
    version,
    dense_rank() over (
        partition by client order by try_cast(regexp_extract_all(version, '\d+') as bigint[]), version
    ) as version_order,
    what,
    name,
    sum(records)::bigint as records
from names
where version is not null and name is not null
group by client, version, what, name
