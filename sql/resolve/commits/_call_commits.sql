-- The commit that each call counts for: the next one of its session, on whichever thread.
--
-- grain: call_key, call_index

with first_commits as (
    select
        call_key,
        arg_min(commit_id, number) as commit_id
    from _commit_steps
    group by call_key
)

select
    calls.call_key,
    calls.call_index,
    last_value(first_commits.commit_id ignore nulls) over (
        partition by calls.session_id order by calls.ts desc nulls first, calls.position desc
    ) as commit_id
from _calls as calls
left join first_commits on calls.call_key = first_commits.call_key
where calls.session_id in (select _commit_steps.session_id from _commit_steps)
