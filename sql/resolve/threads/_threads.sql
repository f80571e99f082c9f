-- Each thread in each file, with its session, project and agent, ranked by its claim to what it holds.
--
-- A thing that several threads hold is credited to the one with the lowest position: a transcript before a capture,
-- a main thread before a sidechain, an agent's own log before what its parent relayed, an origin before its forks and
-- before a copy that was sent to the background, then whichever began, and then ended, first. Of equal copies
-- the machine that stored it first wins, and nothing else here depends on the order of loads.
-- A line's position is its thread's plus its byte_offset.
--
-- Positions depend on which families are resolved together, so the cache holds `place`: the same, within the session.
--
-- grain: thread_key

with recursive agent_names as (
    select
        mentions.tool_key,
        min(logged.agent_id) as agent_id
    from stored.agent_events as logged
    inner join _tool_mentions as mentions
        on
            logged.thread_key = mentions.thread_key
            and logged.byte_offset = mentions.byte_offset
            and logged.tool_use_id = mentions.tool_use_id
    where logged.event in ('receipt', 'result', 'meta') and mentions.place = 'agent'
    group by all
),

agent_homes as (
    select
        agent_id,
        min(session_id) as session_id
    from _pieces
    where agent_id != session_id
    group by all
),

-- A subagent's subagent may name only its parent, in the place of its session.
roots as (
    select
        agent_id,
        session_id,
        1 as steps
    from agent_homes
    where agent_id in (select _pieces.session_id from _pieces)
    union all
    select
        roots.agent_id,
        agent_homes.session_id,
        roots.steps + 1 as steps
    from roots
    inner join agent_homes on roots.session_id = agent_homes.agent_id
    where roots.steps < 64 -- Parents can name each other.
),

rooted as (
    select _pieces.* replace (coalesce(tops.session_id, _pieces.session_id) as session_id)
    from _pieces
    left join (
        select
            agent_id,
            arg_max(session_id, steps) as session_id
        from roots
        group by all
    ) as tops on _pieces.session_id = tops.agent_id and _pieces.agent_id is not null
    -- A parser marks a capture's content as relayed if it shares no id with the session's log, which then replaces it.
    where not (
        _pieces.is_capture
        and _pieces.is_relayed
        and _pieces.names_session
        and _pieces.session_id in (
            select own.session_id from _pieces as own where own.names_session and not own.is_capture
        )
    )
),

named as (
    select
        pieces.* exclude (agent_id, inline_id, spawn_tool_use_id, stored_at),
        min(pieces.stored_at) over (partition by pieces.session_id, pieces.source) as source_stored_at,
        spawns.tool_key as spawn_tool_key,
        -- It ranks a session's threads together, so that a copy cannot take the subagents from its origin.
        max(case
            when coalesce(pieces.agent_id, pieces.inline_id) is null and not pieces.is_capture then pieces.last_ts
        end) over (partition by pieces.session_id, pieces.names_session) as session_last_ts,
        coalesce(
            pieces.agent_id,
            agent_names.agent_id,
            -- A capture, its transcript and their copies can each have another stand-in for one agent.
            case
                when spawns.tool_key is null then pieces.inline_id
                else arg_min(pieces.inline_id, (pieces.is_capture, pieces.inline_id))
                    over (partition by spawns.tool_key)
            end
        ) as agent_id
    from rooted as pieces
    left join _tool_mentions as spawns on pieces.thread_key = spawns.thread_key and spawns.place = 'thread'
    left join agent_names on spawns.tool_key = agent_names.tool_key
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
        named.* exclude (session_last_ts, source_stored_at),
        (1::bigint << 40) * row_number() over (
            order by
                named.is_capture,
                named.agent_id is not null or named.is_side_call,
                named.is_relayed,
                coalesce(fork_depths.fork_depth, 0),
                named.is_background,
                named.first_ts nulls last,
                named.session_last_ts,
                named.last_ts,
                named.session_id,
                named.agent_id,
                named.source_stored_at nulls first,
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
    't' || left(md5(concat(session_id, ' ', agent_id)), 20) as thread_id,
    (1::bigint << 40) * (row_number() over (partition by session_id order by position) - 1) as place,
    arg_min(cwd, position) over (partition by session_id) as project
from ranked
