-- The files that stay, and hold a title or a record of a session whose files go.
--
-- A client can write one session's summary into another's log, and tie it there by the id of its last record.

with going as (
    select unnest($file_ids::bigint[]) as file_id
),

mentions as (
    select file_id
    from stored.notes
    where
        kind = 'title'
        and (detail ->> 'leaf_uuid') in (
            select records.uuid from stored.events as records
            where records.file_id in (select going.file_id from going)
        )
    union
    select file_id
    from stored.threads
    where list_contains($session_ids::varchar[], session_id)
)

select file_id from mentions
except
select file_id from going
