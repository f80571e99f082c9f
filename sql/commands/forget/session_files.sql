-- Each session with the files that go when it is forgotten.
--
-- They are the files that its id names or that lie in its folder, those that hold no other session, and every
-- capture that shows it. A transcript that merely begins with its records belongs to another session, and stays.
--
-- grain: session_id

with sole_sessions as (
    select
        stored_files.session_id as named_for,
        any_value(threads.session_id) as session_id
    from resolved.pieces as threads
    inner join resolved.files as stored_files on threads.file_id = stored_files.file_id
    where threads.names_session and not threads.is_capture
    group by all
    having count(distinct threads.session_id) = 1
),

members as (
    select
        session_id,
        file_id
    from resolved.files
    union
    select
        session_id,
        file_id
    from resolved.pieces
    where is_capture
    union
    select
        sole_sessions.session_id,
        stored_files.file_id
    from resolved.files as stored_files
    inner join sole_sessions on stored_files.session_id = sole_sessions.named_for
),

contents as (
    select
        file_id,
        arg_min(project, byte_offset) as project,
        min(place) as position,
        max(last_ts) as last_ts
    from resolved.pieces
    group by all
),

-- Codex keeps a thread's name after its rollout has gone.
names as (
    select
        file_id,
        max(ts) as named_at
    from stored.notes
    where kind = 'thread_name'
    group by all
),

summed as (
    select
        members.session_id,
        arg_min(contents.project, contents.position) as project,
        coalesce(max(contents.last_ts), max(names.named_at)) as ended_at,
        list(members.file_id) as file_ids
    from members
    left join contents on members.file_id = contents.file_id
    left join names on members.file_id = names.file_id
    where members.session_id is not null
    group by all
)

select
    summed.*,
    sessions.lead_session_id,
    _in_scope(null, summed.project, summed.session_id, summed.ended_at)
    and ($before::timestamptz is null or summed.ended_at < $before::timestamptz) as is_chosen
from summed
left join resolved.sessions as sessions on summed.session_id = sessions.session_id
order by summed.ended_at, summed.session_id
