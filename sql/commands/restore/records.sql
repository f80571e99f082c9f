-- Some stored lines, as JSON.

select
    file_id,
    byte_offset,
    raw
from stored.events
where file_id in (select unnest($file_ids::bigint[])) and byte_offset in (select unnest($offsets::bigint[]))
