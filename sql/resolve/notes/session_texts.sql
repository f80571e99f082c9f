-- The texts of a session that are in no message. A saved output stays where it is stored.
--
-- grain: session_id, kind, file_id, byte_offset, text

with titles as (
    select
        session_id,
        detail ->> 'title' as text
    from _notes
    where kind = 'title' and (detail ->> 'given_by') != 'summary'
    union
    -- A summary can describe another session than the one whose log has it.
    select
        session_id,
        title as text
    from _session_titles
    where is_given
),

-- The side files that nothing is parsed from. One that two machines or folders hold is here once.
saved as (
    select
        file_id,
        session_id,
        path,
        to_timestamp(mtime_ns // 1000000000) as written_at
    from _files
    where
        not is_log
        and client in (select clients.client from stored.clients as clients where clients.saves_outputs)
        and file_id not in (select pieces.file_id from _pieces as pieces)
    qualify row_number() over (partition by session_id, parse_filename(path), size, checksum order by source, path) = 1
),

texts as (
    select
        *,
        'title' as kind
    from titles
    union all by name
    select
        file_id,
        byte_offset,
        session_id,
        ts,
        kind,
        detail ->> 'text' as text
    from _notes
    where kind = 'recap'
    union all by name
    select
        *,
        'saved_output' as kind
    from saved
)

select
    coalesce(texts.file_id, sessions.file_id) as file_id,
    texts.byte_offset,
    sessions.client,
    sessions.source,
    sessions.project,
    sessions.session_id,
    -- Copying a file can change its time.
    coalesce(texts.ts, greatest(least(texts.written_at, sessions.ended_at), sessions.started_at)) as ts,
    texts.kind,
    texts.path,
    texts.text
from texts
inner join resolved.sessions as sessions on texts.session_id = sessions.session_id
