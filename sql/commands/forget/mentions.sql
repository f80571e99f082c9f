-- The files that stay, and hold a title or a record of a session whose files go.
--
-- A client can write one session's summary into another's log, and tie it there by the id of its last record.
-- What Codex imports keeps no id, so it is known by its first prompt.

with going as (
    select unnest($file_ids::bigint[]) as file_id
),

imports as (
    select
        file_id,
        arg_min(raw ->> '$.payload.message', byte_offset) filter (where subtype = 'user_message') as prompt
    from stored.events
    where
        file_id in (select files.file_id from resolved.files as files where files.client = 'codex')
        and subtype in ('task_started', 'user_message')
    group by file_id
    having bool_or(starts_with(raw ->> '$.payload.turn_id', 'external-import-turn-'))
),

mentions as (
    select file_id
    from imports
    where
        trim(prompt) in (
            select trim(said.text) from stored.texts as said
            where said.call_key is null and said.file_id in (select going.file_id from going)
        )
    union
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
