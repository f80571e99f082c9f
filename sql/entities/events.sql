-- What is on each line of the logs?
--
-- This is the one table that keeps copies and repeats. Count things in the others.
--
-- main: ts, type, subtype, session_id, status
-- grain: file_id, byte_offset
-- dated by: ts
-- exports: source, project, session_id, agent_id, type, subtype, uuid, parent_uuid, version, status, thread_id, client,
--   repository
-- column file_id: The file that the record was read from.
-- column byte_offset: Where the record starts in that file.
-- columns: source, project
-- column session_id: The session that the record names, or else the one of the records around it.
-- columns: agent_id
-- column ts: The record's own timestamp. Null where it has none.
-- column line_number: The line that it starts on, from 1.
-- column type: The record's type. Null if it has none, or could not be parsed.
-- column subtype: Its subtype, or an attachment's type.
-- column uuid: Its own id.
-- column parent_uuid: The record that it follows, which may not exist.
-- column version: The version of the client that wrote it.
-- column keys: Its top-level keys, sorted.
-- column status: ok; repaired (cut free of damage, or with broken characters replaced); malformed; or oversized.
-- column raw: The record as valid JSON. Null if it is malformed or oversized; the bytes are in stored.events.original.
-- columns: thread_id, client, repository

select
    lines.file_id,
    lines.byte_offset,
    pieces.source,
    pieces.project,
    pieces.session_id,
    pieces.agent_id,
    lines.ts,
    lines.line_number,
    lines.type,
    lines.subtype,
    lines.uuid,
    lines.parent_uuid,
    lines.version,
    from_json(lines.key_set, '["varchar"]') as keys,
    lines.status,
    lines.raw,
    pieces.thread_id,
    pieces.client,
    repositories.repository
from stored.events as lines
inner join resolved.pieces as pieces on lines.thread_key = pieces.thread_key
left join _repositories as repositories on pieces.session_id = repositories.session_id
where lines.status != 'filler'
