-- How often did the API fail, and how long did the client wait to try again?
--
-- main: day, status, errors, retries, failures, wait_ms
-- grain: day, status
-- column day: The day, in the connection's time zone. Null for errors with no time.
-- column status: The HTTP status, such as 429 (rate limit) or 529 (overloaded). Null if none is logged, as for a
--   timeout or a lost connection.
-- column errors: Requests that failed: retries and failures together.
-- column retries: Those that the client tried again.
-- column failures: Those that it gave up on.
-- column wait_ms: The pauses that it announced before its retries.

select
    ts::date as day,
    status,
    count(*) as errors,
    count(*) filter (where is_retry) as retries,
    errors - retries as failures,
    coalesce(sum(api_errors.wait_ms), 0)::bigint as wait_ms
from api_errors
group by day, status
order by day, status
