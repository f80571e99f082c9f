-- As the machine that exported the session worked it out.

select
    session_id,
    repository
from whole_sessions
