-- Each thread in each file, with its session, project and agent, ranked by its claim to what it holds.
--
-- A thing that several threads hold is credited to the one with the lowest position: a transcript before a capture,
-- a main thread before a sidechain, an origin before its forks, then whichever began, and then ended, first. Nothing
-- here depends on the order of loads. A line's position is its thread's plus its byte_offset.
--
-- grain: thread_key
-- reuse: Small, and joined to every stored table.

with recursive seen as (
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
        min(byte_offset) as byte_offset,
        arg_min(ts, stored.threads.byte_offset) as first_ts,
        max(last_ts) as last_ts,
        arg_min(cwd, stored.threads.byte_offset) as cwd
    from stored.threads
    group by all
),

agent_names as (
    select
        tool_use_id,
        min(agent_id) as agent_id
    from stored.agent_events
    where event in ('receipt', 'result', 'meta')
    group by all
),

named as (
    select
        seen.* exclude (session_id, agent_id, inline_id),
        stored_files.source,
        stored_files.path,
        stored_files.version as file_version,
        seen.session_id is not null as names_session,
        -- It ranks a session's threads together, so that a copy cannot take the subagents from its origin.
        max(seen.last_ts) filter (where coalesce(seen.agent_id, seen.inline_id) is null and not seen.is_capture)
            over (partition by seen.session_id) as session_last_ts,
        -- Records before the first that names a session belong to that one.
        coalesce(
            seen.session_id,
            arg_min(seen.session_id, seen.byte_offset) over (partition by seen.file_id),
            stored_files.session_id
        ) as session_id,
        coalesce(
            seen.agent_id,
            agent_names.agent_id,
            -- A capture, its transcript and their copies can each have another stand-in for one agent.
            case
                when seen.spawn_tool_use_id is null then seen.inline_id
                else arg_min(seen.inline_id, (seen.is_capture, seen.inline_id))
                    over (partition by seen.spawn_tool_use_id)
            end
        ) as agent_id
    from seen
    inner join _files as stored_files on seen.file_id = stored_files.file_id
    left join agent_names on seen.spawn_tool_use_id = agent_names.tool_use_id
),

origins as (
    select distinct
        session_id,
        unnest(origin_session_ids) as origin_id
    from stored.threads
),

forks as (
    select
        session_id,
        1 as depth
    from origins
    union
    select
        origins.session_id,
        forks.depth + 1 as depth
    from forks
    inner join origins on forks.session_id = origins.origin_id
    where forks.depth < 64 -- Origins can name each other.
),

fork_depths as (
    select
        session_id,
        max(depth) as fork_depth
    from forks
    group by all
),

ranked as (
    select
        named.* exclude (session_last_ts),
        (1::bigint << 40) * row_number() over (
            order by
                named.is_capture,
                named.agent_id is not null or named.is_side_call,
                coalesce(fork_depths.fork_depth, 0),
                named.first_ts nulls last,
                named.session_last_ts,
                named.last_ts,
                named.session_id,
                named.agent_id,
                named.source,
                named.path,
                named.file_version,
                named.byte_offset
        ) as position
    from named
    left join fork_depths on named.session_id = fork_depths.session_id
)

select
    *,
    arg_min(cwd, position) over (partition by session_id) as project
from ranked
