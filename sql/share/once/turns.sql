-- Each turn once. Its totals are those of one copy: sum usage for the team's.

select *
from (
    select
        *,
        row_number() over (
            partition by turn_id
            order by
                calls desc,
                tool_calls desc,
                stored_at asc nulls first,
                source asc
        ) as copy_number
    from turns_copies
) as copies
where copy_number = 1
