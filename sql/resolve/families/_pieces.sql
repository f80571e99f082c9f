-- Each thread in each file, as far as that file alone can tell.
--
-- grain: thread_key

with seen as (
    select
        thread_key,
        file_id,
        session_id,
        agent_id,
        inline_id,
        spawn_tool_use_id,
        workflow_run_id,
        is_capture,
        is_side_call,
        bool_or(is_relayed) as is_relayed,
        arg_min(is_background, (stored.threads.cwd is null, stored.threads.byte_offset)) as is_background,
        arg_min(columns(['team_name', 'teammate_name']), stored.threads.byte_offset),
        min(byte_offset) as byte_offset,
        arg_min(ts, stored.threads.byte_offset) as first_ts,
        max(last_ts) as last_ts,
        arg_min(cwd, stored.threads.byte_offset) as cwd
    from stored.threads
    group by all
)

select
    seen.* exclude (session_id),
    stored_files.client,
    stored_files.source,
    stored_files.stored_at,
    stored_files.path,
    stored_files.version as file_version,
    seen.session_id is not null as names_session,
    -- Records before the first that names a session belong to that one.
    coalesce(
        seen.session_id,
        arg_min(seen.session_id, seen.byte_offset) over (partition by seen.file_id),
        stored_files.session_id
    ) as session_id
from seen
inner join _files as stored_files on seen.file_id = stored_files.file_id
