-- Each file that a tool call changed. An edit that succeeded counts even where its result gives no lines.
--
-- grain: tool_call_id, path

with measured as (
    select
        tool_call_id,
        detail ->> 'path' as path,
        sum((detail ->> 'lines_added')::bigint)::bigint as lines_added,
        sum((detail ->> 'lines_removed')::bigint)::bigint as lines_removed,
        bool_or((detail ->> 'is_new')::boolean) as is_new,
        bool_or((detail ->> 'is_shell_edit')::boolean) as is_shell_edit
    from _tool_effects
    where kind = 'file_change'
    group by all
),

targets as (
    select
        file_id,
        byte_offset,
        block_number,
        target
    from stored.tool_uses
    where tool_kind = 'edit'
)

select
    calls.file_id,
    calls.byte_offset,
    calls.client,
    calls.source,
    calls.project,
    calls.session_id,
    calls.agent_id,
    calls.thread_id,
    calls.turn_id,
    calls.call_id,
    calls.tool_call_id,
    calls.position,
    calls.ts,
    calls.tool_name,
    coalesce(measured.path, targets.target) as path,
    measured.lines_added,
    measured.lines_removed,
    measured.is_new,
    measured.is_shell_edit is true as is_shell_edit
from resolved.tool_calls as calls
left join measured on calls.tool_call_id = measured.tool_call_id
left join targets
    on
        calls.file_id = targets.file_id
        and calls.byte_offset = targets.byte_offset
        and calls.block_number = targets.block_number
where measured.tool_call_id is not null or (calls.tool_kind = 'edit' and calls.outcome = 'ok')
