-- Each turn's active time, split by what was going on. The wait for the next prompt belongs to the turn before it.
--
-- Active time is that between each message and the next, on any of a session's threads, so parallel work counts once.
-- A long pause is idle, and counts for nothing: a tool or a model may take longer than a person before that is so.
--
-- grain: turn_id

with queued as (
    select
        file_id,
        byte_offset
    from stored.events
    where subtype = 'queued_command'
),

teammates as (
    select distinct session_id
    from _threads
    where agent_id is null and teammate_name is not null and session_id is not null
),

messages as (
    select
        hash(session_id) as session_key,
        epoch_ms(ts) as at_ms,
        arg_max(case when turn_id is not null then hash(turn_id) end, position) as turn_key,
        60000 * max(case when kind in ('response', 'tool_result', 'notification', 'agent_message') then 30 else 10 end)
            as idle_ms,
        -- Whose work, or wait, the message ends. What is typed while the model works ends neither.
        min(case
            when kind in ('prompt', 'slash_command', 'shell_command')
                then case when queued.file_id is null then 'person' end
            -- Nobody works until a timer fires, or while a teammate with a session of its own waits for a message.
            when kind = 'timer' or (kind = 'agent_message' and session_id in (select teammates.* from teammates))
                then 'idle'
            when kind in ('response', 'synthetic', 'compact_summary', 'interrupt') then 'model'
            when kind = 'meta' and agent_id is null then 'unknown'
            else 'tools'
        end) as ended,
        nullif(ended, 'unknown') as known
    from resolved.messages
    left join queued using (file_id, byte_offset) -- noqa: ST07
    where ts is not null
    group by session_key, at_ms
),

-- A message has the time of a response's first block. The model goes on until the last.
response_ends as (
    select
        calls.call_id,
        hash(calls.session_id) as session_key,
        epoch_ms(max(blocks.ts)) as at_ms
    from (
        select
            call_id,
            ts
        from _texts
        union all
        select
            call_id,
            ts
        from _tool_uses
        where not is_scripted
    ) as blocks
    inner join _calls as calls on blocks.call_id = calls.call_id and blocks.ts > calls.ts
    group by calls.call_id, session_key
),

-- A call that waits for a subagent or runs a script is left out, so that the work within it shows.
tools as (
    select
        hash(calls.session_id) as session_key,
        calls.tool_action in ('ask', 'plan') or calls.denied_by = 'person' as is_asking,
        epoch_ms(calls.ts) + coalesce(calls.wait_ms, 0) as start_ms,
        start_ms + coalesce(calls.duration_ms, 0) as end_ms,
        greatest(response_ends.at_ms, epoch_ms(calls.ts)) as ready_ms,
        calls.was_person_asked
    from resolved.tool_calls as calls
    left join response_ends on calls.call_id = response_ends.call_id
    where
        calls.ts is not null
        and coalesce(calls.duration_ms, calls.wait_ms) is not null
        and ((calls.tool_kind != 'agent' and calls.tool_action is distinct from 'script') or is_asking)
),

points as (
    select
        session_key,
        at_ms,
        -- The client's own lines come before a prompt, or else from a hook.
        case
            when ended = 'unknown' and lead(known ignore nulls) over in_order = 'person' then 'person'
            when ended = 'unknown' then 'tools'
            else ended
        end as ended,
        -- The turn that the time until the next message counts for, or 0 if that is idle.
        case
            when lead(known ignore nulls) over in_order = 'idle' then 0
            when lead(at_ms) over in_order - at_ms < lead(idle_ms) over in_order
                then coalesce(turn_key, arg_min(turn_key, at_ms) over (partition by session_key), 0)
            else 0
        end as counts_for
    from messages
    window in_order as (partition by session_key order by at_ms)
    union all by name
    select
        session_key,
        at_ms,
        'model' as ended
    from response_ends
    union all by name
    -- One sum tells what goes on: a question outweighs any number of running tools, and a tool any number of waits.
    select
        session_key,
        unnest([start_ms, end_ms]) as at_ms,
        unnest([1, -1]) * (1::bigint << case when is_asking then 40 else 20 end) as change
    from tools
    union all by name
    -- No person answers within a second, so a shorter wait is the client's own, as is one for a hook or a classifier.
    select
        session_key,
        unnest([ready_ms, start_ms]) as at_ms,
        unnest([1, -1]) as change
    from tools
    where start_ms >= ready_ms + 1000 and was_person_asked is not false
),

spans as (
    select
        last_value(counts_for ignore nulls) over so_far as turn_key,
        lead(at_ms) over in_order - at_ms as duration_ms,
        sum(change) over so_far as going_on,
        case
            when going_on between 1 << 20 and (1::bigint << 40) - 1 then 'tools'
            when going_on > 0 then 'person'
            else coalesce(lead(ended ignore nulls) over in_order, 'model')
        end as activity
    from points
    window
        in_order as (partition by session_key order by at_ms, counts_for is null),
        so_far as (in_order rows unbounded preceding)
),

totals as (
    select
        turn_key,
        sum(duration_ms)::bigint as active_ms,
        sum(duration_ms * (activity = 'model')::int)::bigint as model_ms,
        sum(duration_ms * (activity = 'tools')::int)::bigint as tools_ms,
        sum(duration_ms * (activity = 'person')::int)::bigint as person_ms
    from spans
    where duration_ms > 0
    group by turn_key
)

select
    turns.turn_id,
    turns.file_id,
    turns.session_id,
    totals.* exclude (turn_key)
from totals
inner join resolved.turns as turns on totals.turn_key = hash(turns.turn_id)
