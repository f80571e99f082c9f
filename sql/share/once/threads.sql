-- Each thread once, from the copy that goes on longest. Its totals are that copy's: sum usage for the team's.

select *
from (
    select
        *,
        row_number() over (
            partition by thread_id
            order by
                ended_at desc nulls last,
                calls desc,
                is_continued is null asc,
                stored_at asc nulls first,
                source asc
        ) as copy_number
    from threads_copies
) as copies
where copy_number = 1
