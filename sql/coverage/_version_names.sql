-- The record types and top-level keys that each client version wrote, in the current logs, whatever the filters.
--
-- grain: version, what, name

with version_starts as (
    select
        file_id,
        version,
        -- The first version in a file also stands for the records before it.
        case
            when row_number() over (partition by file_id order by min(byte_offset)) = 1 then 0
            else min(byte_offset)
        end as start_offset
    from stored.events
    where version is not null
    group by file_id, version
),

shapes as (
    select
        coalesce(records.version, version_starts.version) as version,
        records.type,
        records.key_set,
        count(*) as records,
        bool_or(_in_scope(records.source, records.project, records.session_id, records.ts)) as is_wanted
    from _events as records
    semi join _current_logs as logs on records.file_id = logs.file_id
    asof left join version_starts
        on records.file_id = version_starts.file_id and records.byte_offset >= version_starts.start_offset
    group by all
),

names as (
    select
        * exclude (type, key_set),
        'type' as what,
        type as name
    from shapes
    union all
    select
        * exclude (type, key_set),
        'key' as what,
        unnest(from_json(key_set, '["varchar"]')) as name
    from shapes
)

select
    version,
    what,
    name,
    sum(records)::bigint as records,
    bool_or(is_wanted) as is_wanted,
    dense_rank() over (order by try_cast(regexp_extract_all(version, '\d+') as bigint[]), version) as version_order
from names
where version is not null and name is not null
group by version, what, name
