-- Which files are stored, and how much of each?
--
-- A file that was cut short or rewritten has a row for each version. A deleted file keeps its row.
--
-- grain: file_id
-- column file_id: One run of bytes that has only ever grown.
-- column source: The machine that the file is from.
-- column project: The directory that its session started in.
-- column session_id: The session that it belongs to.
-- column path: Where it was last seen.
-- column relative_path: The same from `projects/` on, or else from the folder that was synced.
-- column kind: transcript, subagent, model_calls, capture or side_file.
-- column version: Counts the files that this path has held, from 1.
-- column is_current: False once a later version has replaced it.
-- column bytes_loaded: Bytes that have become rows, or all of a side file.
-- column bytes_pending: Bytes of an unfinished last line, which are stored but not yet parsed.

with contents as (
    select
        file_id,
        arg_min(project, byte_offset) as project,
        min(first_ts) as first_ts,
        max(last_ts) as last_ts,
        bool_and(is_capture) filter (where names_session) as is_capture,
        bool_or(is_side_call) as is_side_call,
        bool_and(agent_id is not null) as is_subagent
    from _threads
    group by all
)

select
    stored_files.file_id,
    stored_files.source,
    contents.project,
    stored_files.session_id,
    stored_files.path,
    stored_files.relative_path,
    case
        when not stored_files.is_log then 'side_file'
        when contents.is_capture then 'capture'
        when contents.is_side_call then 'model_calls'
        when contents.is_subagent then 'subagent'
        else 'transcript'
    end as kind,
    stored_files.version,
    stored_files.is_current,
    stored_files."offset" as bytes_loaded,
    stored_files.size - stored_files."offset" as bytes_pending
from _files as stored_files
left join contents on stored_files.file_id = contents.file_id
where
    _span_in_scope(stored_files.source, contents.project, stored_files.session_id, contents.first_ts, contents.last_ts)
order by stored_files.source, stored_files.path, stored_files.version
