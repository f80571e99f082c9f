-- Each session's best title: the user's own, the client's, a summary, or else its first prompt.
--
-- grain: session_id

with given as (
    select
        session_id,
        position,
        detail ->> 'title' as title,
        detail ->> 'given_by' as given_by,
        detail ->> 'leaf_uuid' as leaf_uuid
    from _notes
    where kind = 'title'
),

-- A summary usually sits in one session's file and describes another.
leaves as (
    select
        records.uuid_key,
        arg_min(threads.session_id, threads.position + records.byte_offset) as session_id,
        min(threads.position + records.byte_offset) as leaf_position
    from _records as records
    inner join _threads as threads on records.thread_key = threads.thread_key
    where records.uuid_key in (select hash(given.leaf_uuid) from given)
    group by all
),

candidates as (
    -- Codex's index is newer than any name in a rollout.
    select
        stored_files.session_id,
        names.detail ->> 'title' as title,
        0 as rank,
        row_number() over (
            order by stored_files.mtime_ns desc, stored_files.version desc, names.byte_offset desc, names.detail asc
        ) as recency
    from stored.notes as names
    inner join _files as stored_files on names.file_id = stored_files.file_id
    where names.kind = 'thread_name'
    union all
    select
        session_id,
        title,
        case when given_by = 'custom-title' then 1 else 2 end as rank,
        -position as recency
    from given
    where given_by != 'summary'
    union all
    select
        leaves.session_id,
        given.title,
        3 as rank,
        -leaves.leaf_position as recency
    from given
    inner join leaves on hash(given.leaf_uuid) = leaves.uuid_key
    union all
    select
        session_id,
        title,
        case when kind = 'prompt' then 4 else 5 end as rank,
        position as recency
    from _prompts
)

select
    session_id,
    arg_min(title, (rank, recency, title)) as title,
    min(rank) <= 3 as is_given
from candidates
group by all
