-- The files that the text of the chosen sessions can come from. A null session stands for all that the filters leave.
--
-- A title or a tool's result can lie in another session's log, but never outside the family.

with chosen as (
    select distinct
        file_id,
        session_id
    from events
    where coalesce(session_id = $session_id, $session_id is null)
)

select file_id
from resolved.members
where family in (select own.family from resolved.members as own semi join chosen on own.file_id = chosen.file_id)
union
select file_id
from resolved.files
where session_id is null or session_id in (select chosen.session_id from chosen)
