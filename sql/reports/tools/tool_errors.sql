-- Which tool errors are the commonest?
--
-- Errors are grouped by the line that says what went wrong. A call that was given up because one beside it failed is
-- no error, and a command that printed nothing has only its exit code.
--
-- main: tool_name, error, errors, sessions
-- grain: tool_name, error
-- exports: tool_name
-- columns: tool_name
-- column error: The line, up to 120 characters, with <path> for each path and N for each number but a bare code.
-- column errors: Calls that failed so.
-- column sessions: Sessions where that happened.
-- column last_ts: The latest such call.

with failures as (
    select
        tool_name,
        session_id,
        ts,
        error as message
    from tool_calls
    where outcome = 'error'
)

select
    tool_name,
    case
        when regexp_full_match(message, '[\pL ]+ code -?\d+') then message
        else left(regexp_replace(
            regexp_replace(message, '(?:\b[A-Za-z]:\\|[\w.~@-]*/)[\w.~@/\\-]*[\w/]', '<path>', 'g'), '\b\d+', 'N', 'g'
        ), 120)
    end as error,
    count(*) as errors,
    count(distinct session_id) as sessions,
    max(ts) as last_ts
from failures
group by tool_name, error
order by errors desc, tool_name asc, error asc
