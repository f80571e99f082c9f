-- Each commit that a command made or may have made, in its session's order.
--
-- An amend that gives no subject keeps that of the commit before it, in its thread or its folder.
--
-- grain: tool_call_id, note_number

with noted as (
    select
        effects.tool_call_id,
        effects.note_number,
        uses.session_id,
        uses.thread_id,
        uses.call_key,
        uses.position,
        uses.ts,
        effects.ts as ended_at,
        effects.detail ->> 'action' as action,
        effects.detail ->> 'sha' as sha,
        effects.detail ->> 'subject' as subject,
        effects.detail ->> 'branch' as branch,
        effects.detail ->> 'folder' as folder,
        (effects.detail ->> 'is_certain')::boolean as is_certain,
        row_number() over (
            partition by uses.session_id order by uses.ts, uses.position, uses.block_number, effects.note_number
        ) as number
    from _tool_effects as effects
    inner join _tool_uses as uses on effects.tool_call_id = uses.tool_call_id
    where effects.kind = 'commit'
)

select
    * replace (
        coalesce(subject, case when action = 'amended' then greatest(
            max(case when is_certain and subject is not null then (number, subject) end) over thread,
            max(case when is_certain and subject is not null then (number, subject) end) over place
        )[2] end) as subject
    )
from noted
window
    thread as (partition by thread_id order by number),
    place as (partition by session_id, coalesce(folder, thread_id) order by number)
