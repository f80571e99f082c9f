-- The files that the text of the chosen sessions can come from. A null session stands for all that the filters leave.

with chosen as (
    select distinct
        file_id,
        session_id
    from events
    where coalesce(session_id = $session_id, $session_id is null)
)

select file_id from chosen
union
select file_id
from resolved.files
where session_id is null or session_id in (select chosen.session_id from chosen)
