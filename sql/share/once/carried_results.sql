-- Each tool result once, from the copy that saw most of the calls that carried it.

select *
from (
    select
        *,
        row_number() over (
            partition by tool_call_id
            order by
                later_calls desc,
                stored_at asc nulls first,
                source asc
        ) as copy_number
    from carried_results_copies
) as copies
where copy_number = 1
