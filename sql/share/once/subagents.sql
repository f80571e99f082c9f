-- Each subagent once, from the copy that saw most of its work and of its report's delivery.

select *
from (
    select
        *,
        row_number() over (
            partition by thread_id
            order by
                calls desc,
                ended_at desc nulls last,
                delivered_to is null asc,
                tool_use_id is null asc,
                stored_at asc nulls first,
                source asc
        ) as copy_number
    from subagents_copies
) as copies
where copy_number = 1
