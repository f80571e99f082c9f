-- The titles of the sessions in a list.

select
    session_id,
    left(title, 120) as title
from sessions
semi join (select unnest($ids::varchar[]) as id) as shown on sessions.session_id = shown.id
