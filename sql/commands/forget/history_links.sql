-- Each log that repeats none of its history, with the log that it goes on from.
--
-- Its header points there by an id in that log's name.
--
-- grain: file_id, origin_file_id

with headers as materialized (
    select
        file_id,
        raw ->> '$.payload.history_base.thread_id' as origin_id
    from stored.events
    where type = 'session_meta' and byte_offset = 0
)

select distinct
    headers.file_id,
    origins.file_id as origin_file_id
from headers
inner join resolved.files as origins on contains(parse_filename(origins.path), headers.origin_id)
where headers.origin_id is not null
