-- Which record types and keys did each new client version add or drop?
--
-- A name is added by the first version that wrote it, and dropped by the one after the last, so a gap in between is
-- no change. The oldest version is the baseline. The logs show only what was used: a name with few records may be
-- rare rather than new or gone. A filter picks the versions, which are still compared with all the logs.
--
-- grain: version, change, what, name
-- column version: The version of the client.
-- column version_order: Its rank among the versions in the logs, from 1, with 2.1.9 before 2.1.10.
-- column change: added or dropped.
-- column what: type or key.
-- column name: The record type, or the top-level key.
-- column records: Records that have it, in all versions.

with names as materialized (
    select * from _version_names
),

versions as (
    select distinct
        version,
        version_order
    from names
    where is_wanted and version_order > 1
),

changes as (
    select
        what,
        name,
        sum(records)::bigint as records,
        unnest(['added', 'dropped']) as change,
        unnest([min(version_order), max(version_order) + 1]) as version_order
    from names
    group by what, name
)

select
    versions.version,
    versions.version_order,
    changes.change,
    changes.what,
    changes.name,
    changes.records
from changes
inner join versions on changes.version_order = versions.version_order
order by versions.version_order asc, changes.change asc, changes.what desc, changes.name asc
