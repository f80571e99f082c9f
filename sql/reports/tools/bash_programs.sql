-- Which programs does the agent run in the shell?
--
-- Each command of a list, pipeline, loop, subshell, substitution, `sh -c` or `find -exec` counts, once for each time
-- that it is written, whether or not it got to run. Comments, quoted text, here-documents and the script's own
-- functions do not. Behind sudo, env, time, timeout, xargs, nohup, nice, stdbuf, setsid, watch, command or exec, the
-- program is the one that they start.
--
-- A call has one exit code and one duration, so each counts for one program at most. A failure counts for the program
-- that the error names, or else for the only one that can have given the exit code: the last of a pipeline, in the last
-- list. The time counts for the only one that is not piped into. Built-ins such as cd and echo give way to any other.
--
-- main: program, calls, errors, sessions, p50_ms, p95_ms
-- grain: program
-- column program: Its name without the folder. Built-ins such as cd are here too, and [ is test. A variable that the
--   script does not set stays as it is written, such as $EDITOR.
-- column calls: Commands that name it.
-- column tool_calls: Bash calls with such a command.
-- column sessions: Sessions with such a command.
-- column errors: Failed calls that were its own.
-- column p50_ms: The median duration_ms of the calls whose time was its own. Null if there are none.
-- column p95_ms: The time that 95% of those calls kept within.
-- column unclear_errors: Failed calls that had it, and that the log pins on no one program.

with programs as materialized (
    select * exclude (arguments) from _shell_programs
),

-- With `set -e` or `exit`, a script can end at any list, and with pipefail at any part of a pipeline.
placed as (
    select
        script_id,
        program,
        is_aside,
        operator != '|' as is_first,
        bool_or(program in ('set', 'exit')) over script
        or (
            lead(operator, 1, ';') over (script order by place) != '|'
            and place >= coalesce(max(case when operator = ';' then place end) over script, 0)
        ) as may_exit
    from programs
    where is_outermost
    window script as (partition by script_id)
),

owners as (
    select
        script_id,
        list_distinct(coalesce(list(program) filter (where is_first and not is_aside), list(program))) as workers,
        list_distinct(coalesce(list(program) filter (where may_exit and not is_aside), list(program))) as suspects
    from placed
    group by script_id
),

uses as (
    select
        script_id,
        program,
        count(*) as commands
    from programs
    group by script_id, program
),

calls as (
    select
        uses.program,
        uses.commands,
        tool_calls.session_id,
        tool_calls.tool_call_id,
        tool_calls.outcome,
        tool_calls.error,
        case when contains(tool_calls.error, 'timed out') then owners.workers else owners.suspects end as suspects,
        case
            when tool_calls.outcome in ('ok', 'error') and owners.workers = [uses.program] then tool_calls.duration_ms
        end as own_ms
    from tool_calls
    inner join uses on hash(tool_calls.target) = uses.script_id
    left join owners on uses.script_id = owners.script_id
    where tool_calls.tool_action = 'run'
),

failures as (
    select
        program,
        list_contains(
            regexp_extract_all(regexp_replace(error, '(?:not found|Blocked): (\S+)', '\1:'), '([\w.+-]+):', 1), program
        ) as is_named,
        case
            when sum(is_named::int) over one_call = 1 then is_named
            when len(suspects) = 1 then suspects = [program]
        end as is_own
    from calls
    where outcome = 'error'
    window one_call as (partition by tool_call_id)
),

errors as (
    select
        program,
        count(*) filter (where is_own) as errors,
        count(*) filter (where is_own is null) as unclear_errors
    from failures
    group by program
)

select
    calls.program,
    sum(calls.commands)::bigint as calls,
    count(*) as tool_calls,
    count(distinct calls.session_id) as sessions,
    coalesce(any_value(errors.errors), 0) as errors,
    quantile_disc(calls.own_ms, 0.5) as p50_ms,
    quantile_disc(calls.own_ms, 0.95) as p95_ms,
    coalesce(any_value(errors.unclear_errors), 0) as unclear_errors
from calls
left join errors on calls.program = errors.program
group by calls.program
order by sum(calls.commands) desc, calls.program asc
