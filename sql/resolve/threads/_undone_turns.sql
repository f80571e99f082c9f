-- The turns that the person took back.
--
-- A rewind is not logged. It shows in that a later prompt follows the same record as an earlier one, and it undoes the
-- turns from that one on. A rollback is logged, and says from which prompt on.
--
-- grain: session_id, turn_number

with answered as (
    select distinct
        steps.session_id,
        steps.turn_number
    from _calls as calls
    inner join _turn_steps as steps on calls.thread_key = steps.thread_key and calls.step_offset = steps.step_offset
),

placed as (
    select
        prompts.session_id,
        prompts.turn_number,
        prompts.ts,
        prompts.ordinal,
        records.parent_key,
        -- Older clients leave a command such as /status beside the conversation, where it only looks taken back.
        prompts.kind = 'prompt' or answered.turn_number is not null as can_be_undone
    from _prompts as prompts
    inner join _records as records on prompts.file_id = records.file_id and prompts.byte_offset = records.byte_offset
    left join answered on prompts.session_id = answered.session_id and prompts.turn_number = answered.turn_number
    where records.uuid_key is not null
),

rewinds as (
    select
        session_id,
        turn_number as first_turn_number,
        lead(turn_number) over siblings as next_turn_number
    from placed
    window siblings as (partition by session_id, parent_key order by turn_number)
    qualify
        can_be_undone
        -- A replay of the conversation has the old prompt's time.
        and lead(ts) over siblings > ts
        -- A missing parent can also be a broken chain, which must not undo a whole session.
        and (parent_key is not null or lead(ordinal) over siblings = 1 or next_turn_number = 2)
)

select
    session_id,
    unnest(range(first_turn_number, next_turn_number)) as turn_number
from rewinds
union
select
    prompts.session_id,
    prompts.turn_number
from _prompts as prompts
inner join _notes as rollbacks on prompts.session_id = rollbacks.session_id and prompts.position < rollbacks.position
where
    rollbacks.kind = 'rollback'
    and rollbacks.agent_id is null
    and prompts.ordinal >= (rollbacks.detail ->> 'from_ordinal')::bigint
