-- The sessions with the largest contexts.

select
    place,
    period,
    session_id,
    thread_id,
    left(repository, 500) as repository,
    is_subagent,
    day,
    context_tokens,
    peak_call,
    first_call,
    last_call
from _peaks
order by context_tokens desc, session_id asc
