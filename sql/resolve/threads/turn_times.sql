-- Each turn's active time, split by what was going on. The wait for the next prompt belongs to the turn before it.
--
-- Active time is that between each message and the next, on any of a session's threads, so parallel work counts once.
-- A long pause is idle, and counts for nothing: a tool or a model may take longer than a person before that is so.
--
-- grain: turn_id

with messages as (
    select
        session_id,
        epoch_ms(ts) as at_ms,
        arg_max(turn_id, position) as turn_id,
        60000 * max(case when kind in ('response', 'tool_result', 'notification', 'agent_message') then 30 else 10 end)
            as idle_ms,
        -- Whose work, or wait, the message ends.
        min(case
            when kind in ('prompt', 'slash_command', 'shell_command', 'meta') then 'person'
            when kind in ('response', 'synthetic', 'compact_summary', 'interrupt') then 'model'
            else 'tools'
        end) as ended
    from resolved.messages
    where ts is not null
    group by session_id, at_ms
),

-- A message has the time of a response's first block. The model goes on until the last.
response_ends as (
    select
        calls.call_id,
        calls.session_id,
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
    ) as blocks
    inner join _calls as calls on blocks.call_id = calls.call_id and blocks.ts > calls.ts
    group by calls.call_id, calls.session_id
),

-- A call that waits for a subagent is left out, so that the subagent's own work shows.
tools as (
    select
        calls.session_id,
        calls.tool_action in ('ask', 'plan') or calls.denied_by = 'person' as is_asking,
        epoch_ms(calls.ts) + coalesce(calls.wait_ms, 0) as start_ms,
        start_ms + calls.duration_ms as end_ms,
        coalesce(response_ends.at_ms, epoch_ms(calls.ts)) as ready_ms
    from resolved.tool_calls as calls
    left join response_ends on calls.call_id = response_ends.call_id
    where calls.ts is not null and calls.duration_ms is not null and (calls.tool_kind != 'agent' or is_asking)
),

points as (
    select
        session_id,
        at_ms,
        turn_id,
        ended,
        coalesce(at_ms - lag(at_ms) over (partition by session_id order by at_ms) < idle_ms, false) as ends_activity
    from messages
    union all by name
    select
        session_id,
        at_ms,
        'model' as ended
    from response_ends
    union all by name
    select
        session_id,
        unnest([start_ms, end_ms]) as at_ms,
        unnest(case when is_asking then [1, -1] else [0, 0] end) as asking,
        unnest(case when is_asking then [0, 0] else [1, -1] end) as running
    from tools
    union all by name
    -- No person answers within a second, so a shorter wait is the client's own.
    select
        session_id,
        unnest([ready_ms, start_ms]) as at_ms,
        unnest([1, -1]) as waiting
    from tools
    where start_ms >= ready_ms + 1000
),

spans as (
    select
        coalesce(last_value(turn_id ignore nulls) over so_far, first_value(turn_id ignore nulls) over ahead)
            as own_turn,
        first_value(ends_activity ignore nulls) over ahead as is_active,
        lead(at_ms) over in_order - at_ms as duration_ms,
        case
            when sum(asking) over so_far > 0 then 'person'
            when sum(running) over so_far > 0 then 'tools'
            when sum(waiting) over so_far > 0 then 'person'
            else first_value(ended ignore nulls) over ahead
        end as activity
    from points
    window
        in_order as (partition by session_id order by at_ms, ends_activity is null),
        so_far as (in_order rows unbounded preceding),
        ahead as (in_order rows between 1 following and unbounded following)
)

select
    turns.turn_id,
    turns.file_id,
    turns.session_id,
    sum(spans.duration_ms)::bigint as active_ms,
    sum(spans.duration_ms * (spans.activity = 'model')::int)::bigint as model_ms,
    sum(spans.duration_ms * (spans.activity = 'tools')::int)::bigint as tools_ms,
    sum(spans.duration_ms * (spans.activity = 'person')::int)::bigint as person_ms
from spans
inner join resolved.turns as turns on spans.own_turn = turns.turn_id
where spans.is_active
group by turns.turn_id, turns.file_id, turns.session_id
