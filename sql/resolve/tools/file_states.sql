-- Each file as it was before and after a tool call, and the line that shows it. Equal keys mean equal texts.
--
-- grain: tool_call_id, path, state

with noted as (
    select
        tool_call_id,
        kind,
        ts,
        file_id as text_file_id,
        coalesce((detail ->> 'text_offset')::bigint, byte_offset) as text_offset,
        detail ->> 'path' as path,
        (detail ->> 'before_key')::bigint as before_key,
        (detail ->> 'after_key')::bigint as after_key,
        (detail ->> 'is_deleted')::boolean as is_deleted
    from _tool_effects
    where kind in ('file_change', 'file_read')
),

states as (
    select
        changes.tool_call_id,
        changes.path,
        'after' as state,
        noted.ts,
        noted.after_key as text_key,
        -- Where a result has no details, a call that writes a whole file still shows it.
        noted.after_key is not null or (noted.kind is null and changes.tool_name = 'Write') as is_whole,
        noted.text_file_id,
        noted.text_offset
    from resolved.file_changes as changes
    left join noted on changes.tool_call_id = noted.tool_call_id and changes.path = coalesce(noted.path, changes.path)
    where noted.is_deleted is not true
    union all by name
    select
        tool_call_id,
        path,
        case when kind = 'file_read' then 'read' else 'before' end as state,
        case when kind = 'file_read' then after_key else before_key end as text_key,
        text_key is not null as is_whole,
        text_file_id,
        text_offset
    from noted
    where text_key is not null or is_deleted
)

select
    states.* exclude (ts, text_file_id, text_offset),
    case when regexp_matches(states.path, '^(?:[A-Za-z]:|\\\\)') then lower(replace(states.path, '\', '/')) end
        as windows_path,
    coalesce(windows_path, states.path) as plain_path,
    calls.file_id,
    calls.client,
    calls.source,
    calls.project,
    calls.session_id,
    calls.agent_id,
    calls.position,
    calls.block_number,
    coalesce(states.ts, calls.ts) as ts,
    -- Within a thread the log's order holds, also where the clock stepped back.
    max(coalesce(states.ts, calls.ts)) over (partition by calls.thread_id, plain_path order by calls.position)
        as latest_ts,
    coalesce(states.text_file_id, calls.file_id) as text_file_id,
    coalesce(states.text_offset, calls.byte_offset) as text_offset
from states
inner join resolved.tool_calls as calls on states.tool_call_id = calls.tool_call_id
where states.path is not null
-- A patch can name one file twice.
qualify row_number() over (
    partition by states.tool_call_id, states.path, states.state order by states.is_whole, text_offset, states.text_key
) = 1
