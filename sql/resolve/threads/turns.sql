-- Each prompt or command, and a turn 0 for each session with calls that no prompt set off.
--
-- A turn's key comes from its prompt, so that it is the same on a machine that lacks the session's earlier turns.
--
-- grain: turn_id

with starts as (
    select
        thread_key,
        file_id as prompt_file_id,
        byte_offset,
        turn_number,
        kind,
        title,
        ts,
        message_key::varchar as identity
    from _prompts
    union all by name
    select
        arg_min(calls.thread_key, calls.position) as thread_key,
        0 as turn_number,
        concat('0 ', calls.session_id) as identity
    from _calls as calls
    inner join _turn_steps as steps on calls.thread_key = steps.thread_key and calls.step_offset = steps.step_offset
    where steps.turn_number = 0 and calls.call_type != 'synthetic'
    group by calls.session_id
)

select
    starts.* exclude (thread_key, identity),
    'p' || left(md5(starts.identity), 20) as turn_id,
    threads.file_id,
    threads.client,
    threads.source,
    threads.project,
    threads.session_id,
    undone.turn_number is not null as is_undone
from starts
inner join _threads as threads on starts.thread_key = threads.thread_key
left join _undone_turns as undone on threads.session_id = undone.session_id and starts.turn_number = undone.turn_number
