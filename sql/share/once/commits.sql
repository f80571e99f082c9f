-- Each commit once, as it was last amended. Its totals are those of one copy: sum usage for the team's.

select *
from (
    select
        *,
        row_number() over (
            partition by commit_id
            order by
                ts desc nulls last,
                sha_id is null asc,
                calls desc,
                stored_at asc nulls first,
                source asc
        ) as copy_number
    from commits_copies
) as copies
where copy_number = 1
