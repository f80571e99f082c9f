-- Which hooks run, how often do they fail or block, and how long do they take?
--
-- Every run of a stop hook is logged. Other hooks are logged only when they print something or fail, so their runs are
-- a lower bound.
--
-- main: event, command, runs, errors, blocks, p50_ms
-- grain: event, command
-- exports: event
-- column event: What set it off, such as PreToolUse or Stop.
-- column command: The hook's command, URL or prompt. Null if the log names none.
-- column runs: Its logged runs.
-- column errors: Runs that failed without blocking.
-- column blocks: Runs that blocked the tool, the prompt or the stop.
-- column cancellations: Runs that were cut short.
-- column p50_ms: The median time of a run. Null if none is timed.
-- column total_ms: The time of all the timed runs.

select
    event,
    command,
    count(*) filter (where is_run) as runs,
    count(*) filter (where outcome = 'error') as errors,
    count(*) filter (where outcome = 'blocked') as blocks,
    count(*) filter (where outcome = 'cancelled') as cancellations,
    quantile_disc(duration_ms, 0.5) as p50_ms,
    sum(duration_ms)::bigint as total_ms
from hook_events
group by all
order by runs desc, event asc, command asc
