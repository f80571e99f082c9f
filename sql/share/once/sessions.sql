-- Each session once, from the copy that goes on longest. Its totals are that copy's: sum usage for the team's.

select *
from (
    select
        *,
        row_number() over (
            partition by session_id
            order by
                ended_at desc nulls last,
                calls desc,
                prompts desc,
                stored_at asc nulls first,
                source asc
        ) as copy_number
    from sessions_copies
) as copies
where copy_number = 1
