-- Whatever the filters, so that a name which a command is given can be seen to stand for one place alone.

select distinct
    sessions.project,
    _repositories.repository
from resolved.sessions as sessions
left join _repositories on sessions.session_id = _repositories.session_id
