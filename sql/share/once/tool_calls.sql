-- Each tool call once, with its result if any copy has it.

select *
from (
    select
        *,
        row_number() over (
            partition by tool_call_id
            order by
                outcome = 'no_result' asc,
                tool_kind is null asc,
                result_chars desc nulls last,
                turn_id is null asc,
                stored_at asc nulls first,
                source asc
        ) as copy_number
    from tool_calls_copies
) as copies
where copy_number = 1 or tool_call_id is null
