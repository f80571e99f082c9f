-- How long each session was worked on, and what it changed.
--
-- grain: session_id

with parts as (
    select * exclude (turn_id, file_id)
    from resolved.turn_times
    union all by name
    select
        session_id,
        lines_added,
        lines_removed
    from resolved.file_changes
    union all by name
    select
        session_id,
        operation
    from resolved.git_operations
)

select
    session_id,
    sum(columns(['active_ms', 'model_ms', 'tools_ms', 'person_ms', 'lines_added', 'lines_removed']))::bigint,
    count(*) filter (where operation = 'commit') as commits,
    count(*) filter (where operation = 'push') as pushes
from parts
group by session_id
