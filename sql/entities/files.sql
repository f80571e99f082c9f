-- Which files are stored, and how much of each?
--
-- A file that was cut short or rewritten has a row for each version. A deleted file keeps its row.
--
-- main: relative_path, kind, bytes_loaded, version, last_ts
-- grain: file_id
-- dated by: first_ts, last_ts
-- exports: source, project, session_id, kind, client
-- column file_id: One version of a file, whose bytes have only ever grown.
-- column source: The machine that the file is from.
-- column project: The directory that its session started in.
-- column session_id: The session that it belongs to.
-- column path: Where it was last seen.
-- column relative_path: The same from `projects/` on, or else from the folder that was synced.
-- column kind: transcript, subagent, model_calls, capture, side_file, or limit_readings (from the status line).
-- column version: Counts the files that this path has held, from 1.
-- column is_current: False once a later version has replaced it.
-- column bytes_loaded: Bytes that have become rows, or all of a side file.
-- column bytes_pending: Bytes of an unfinished last line, which are stored but not yet parsed.
-- columns: client
-- column first_ts: The time of its first record. Null if none has one.
-- column last_ts: That of its last.

select
    file_id,
    source,
    project,
    session_id,
    path,
    relative_path,
    kind,
    version,
    is_current,
    bytes_loaded,
    bytes_pending,
    client,
    first_ts,
    last_ts
from resolved.files
order by source, path, version
