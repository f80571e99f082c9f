-- Which client versions were the first and the last to write each record type and key?
--
-- A record with no version of its own takes that of its file at that point; a file that names none is left out. A
-- filter picks the types and keys, and their figures still cover all the logs.
--
-- grain: what, name
-- column what: type or key.
-- column name: The record type, or the top-level key.
-- column first_version: The lowest version that wrote it.
-- column last_version: The highest.
-- column versions: How many versions wrote it.
-- column records: Records that have it.

select
    what,
    name,
    arg_min(version, version_order) as first_version,
    arg_max(version, version_order) as last_version,
    count(*) as versions,
    sum(records)::bigint as records
from _version_names
group by what, name
having bool_or(is_wanted)
order by what desc, min(version_order) asc, name asc
