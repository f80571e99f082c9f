-- The usage of each main thread and subagent.
--
-- grain: thread_id

select
    thread_id,
    unnest(_totals(_priced_calls))
from _priced_calls
group by thread_id
