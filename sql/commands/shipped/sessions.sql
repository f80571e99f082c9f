-- The sessions that were active in the period.

select
    session_id,
    repository,
    started_at
from sessions
where session_id is not null and calls > 0
