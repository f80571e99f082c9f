-- How much of the logs is conversation?
--
-- main: category, types, records, share, size_bytes, size_share
-- grain: category
-- exports: category
-- column category: conversation, metadata, bookkeeping, unknown or unreadable, as in coverage_subtypes.
-- column types: Record types in it.
-- column records: Its records in the current version of each log, copies included.
-- column share (share): Their share of all records, from 0 to 1.
-- column size_bytes: Their size in the logs.
-- column size_share (share): Their share of the size of all records, from 0 to 1.

select
    category,
    count(distinct type) as types,
    sum(records)::bigint as records,
    sum(share) as share,
    sum(size_bytes)::bigint as size_bytes,
    sum(subtypes.size_bytes) / sum(sum(subtypes.size_bytes)) over () as size_share
from coverage_subtypes as subtypes
group by category
order by records desc, category asc
