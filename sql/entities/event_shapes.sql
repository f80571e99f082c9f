-- What shape has each record, in the current version of each log?
--
-- The coverage views count these. Copies in other sessions are included, but a log that two machines hold is here once.
--
-- main: ts, type, subtype, category, status, byte_length
-- grain: file_id, byte_offset
-- dated by: ts
-- exports: source, project, session_id, client, type, subtype, category, status, version, role, kind, content_shape
-- columns: file_id, byte_offset, source, project
-- column session_id: The session, as in events.
-- column ts: The record's own timestamp. Null where it has none.
-- columns: client
-- column type: The record's type. Null if it has none, or could not be parsed.
-- column subtype: Its subtype, or an attachment's type.
-- column category: conversation, metadata, bookkeeping, unknown or unreadable, as in coverage_subtypes.
-- column status: ok, repaired, malformed or oversized, as in events.
-- column byte_length: Its size in the log.
-- column version: The client's version, or else that of its file at that point.
-- column key_set: Its top-level keys, sorted, as a JSON array.
-- column is_dangling: Whether the record that it follows is in no log.
-- column role: user or assistant, for a message.
-- column kind: The kind of that message, as in messages.
-- column content_shape: Whether the message's content is a string or a list.
-- column block_types: The type of each of its content blocks, sorted.

select
    file_id,
    byte_offset,
    source,
    project,
    session_id,
    ts,
    client,
    type,
    subtype,
    category,
    status,
    byte_length,
    version,
    key_set,
    is_dangling,
    role,
    kind,
    content_shape,
    block_types
from _event_shapes
