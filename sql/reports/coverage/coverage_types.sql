-- Which types of record do the logs hold?
--
-- main: type, records, share
-- grain: type
-- exports: type
-- column type: The record's type. Null for lines that have none, or could not be parsed.
-- column records: Records of that type in the current version of each log, copies included.
-- column share (share): Their share of all records, from 0 to 1.

select
    type,
    count(*) as records,
    count(*) / sum(count(*)) over () as share
from event_shapes
group by type
order by records desc, type asc
