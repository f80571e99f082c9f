-- Which subtypes does each type of record have, and what does ccetl make of it?
--
-- The category is conversation for user and assistant records, and metadata for other types that ccetl reads facts
-- from. The rest are in events only: bookkeeping (echoes of other lines, and the client's own state), unknown (a type
-- that ccetl has not met, or none) and unreadable (a malformed or oversized line).
--
-- main: type, subtype, records, share, category
-- grain: type, subtype, category
-- exports: type, subtype, category
-- column type: The record's type. Null for lines that have none, or could not be parsed.
-- column subtype: Its subtype, such as the type of an attachment. Null if it has none.
-- column category: conversation, metadata, bookkeeping, unknown or unreadable.
-- column records: Such records in the current version of each log, copies included.
-- column share (share): Their share of all records, from 0 to 1.
-- column size_bytes: Their size in the logs.

select
    type,
    subtype,
    category,
    count(*) as records,
    count(*) / sum(count(*)) over () as share,
    sum(byte_length)::bigint as size_bytes
from event_shapes
group by type, subtype, category
order by records desc, type asc, subtype asc, category asc
