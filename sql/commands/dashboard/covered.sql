-- The first and the last day of the logs, for a page that is empty.

select
    min(started_at)::date as first_day,
    max(ended_at)::date as last_day
from sessions
