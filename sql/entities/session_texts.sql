-- What else is written about a session, outside its messages?
--
-- main: ts, text, kind, session_id
-- grain: session_id, kind, file_id, byte_offset, text
-- dated by: ts
-- exports: session_id, kind, project, client, source
-- columns: session_id
-- column ts: When a recap was written or an output saved. For a title, when the session ended.
-- column kind: title (each that the user or the client gave it), recap (the client's own summary), or saved_output
--   (the whole of a large tool result, or another text file that the client kept with the session).
-- column text: The text. A saved output of more than 16 MB has a row for each piece.
-- column path: The file of a saved output. Otherwise null.
-- columns: project, client, source
-- column file_id: The file that it was read from. For a title, the session's first log.
-- column byte_offset: Where it starts in that file. Null for a title.

select
    session_id,
    ts,
    kind,
    text,
    path,
    project,
    client,
    source,
    file_id,
    byte_offset
from resolved.session_texts
where kind != 'saved_output'
union all
select
    texts.session_id,
    texts.ts,
    texts.kind,
    decode(blobs.data, 'replace') as text,
    texts.path,
    texts.project,
    texts.client,
    texts.source,
    texts.file_id,
    blobs.byte_offset
from stored.blobs as blobs
inner join resolved.session_texts as texts on blobs.file_id = texts.file_id
-- A picture or a PDF has zeros near its start.
where texts.kind = 'saved_output' and not contains(decode(blobs.data[:1024], 'replace'), chr(0))
