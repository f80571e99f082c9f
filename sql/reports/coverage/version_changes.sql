-- Which record types and keys did each new client version add or drop?
--
-- A name is added by the first version that wrote it, and dropped by the one after the last, so a gap in between is
-- no change. The oldest version is the baseline. The logs show only what was used: a name with few records may be
-- rare rather than new or gone. A filter picks the versions, which are still compared with all the logs.
--
-- main: version, change, what, name, records
-- grain: client, version, change, what, name
-- exports: version, change, what, client
-- columns: version
-- column version_order: Its rank among the versions in the logs, from 1, with 2.1.9 before 2.1.10.
-- column change: added or dropped.
-- columns: what
-- column name: The record type, or the top-level key.
-- column records: Records that have it, in all versions.
-- columns: client

with history as materialized (
    select * from version_history
),

versions as (
    select distinct
        history.client,
        history.version,
        history.version_order
    from history
    semi join (select client, version from event_shapes group by all) as picked
        on history.client = picked.client and history.version = picked.version
    where history.version_order > 1
),

changes as (
    select
        client,
        what,
        name,
        sum(records)::bigint as records,
        unnest(['added', 'dropped']) as change,
        unnest([min(version_order), max(version_order) + 1]) as version_order
    from history
    group by client, what, name
)

select
    versions.version,
    versions.version_order,
    changes.change,
    changes.what,
    changes.name,
    changes.records,
    versions.client
from changes
inner join versions on changes.client = versions.client and changes.version_order = versions.version_order
order by versions.client asc, versions.version_order asc, changes.change asc, changes.what desc, changes.name asc
