-- Which hooks run, how often do they fail or block, and how long do they take?
--
-- Every run of a stop hook is logged. Other hooks are logged only when they print something or fail, so their runs are
-- a lower bound.
--
-- grain: event, command
-- column event: What set it off, such as PreToolUse or Stop.
-- column command: The hook's command, URL or prompt. Null if the log names none.
-- column runs: Its logged runs.
-- column errors: Runs that failed without blocking.
-- column blocks: Runs that blocked the tool, the prompt or the stop.
-- column cancellations: Runs that were cut short.
-- column p50_ms: The median time of a run. Null if none is timed.
-- column total_ms: The time of all the timed runs.

with logged as (
    select
        source,
        project,
        session_id,
        agent_id,
        ts,
        position,
        note_number,
        coalesce(detail ->> 'batch_id', position::varchar) as batch_id,
        detail ->> 'event' as event,
        detail ->> 'command' as command,
        detail ->> 'outcome' as outcome,
        (detail ->> 'duration_ms')::bigint as duration_ms,
        (detail ->> 'is_summary')::boolean as is_summary
    from _notes
    where kind = 'hook'
),

-- A stop hook that printed something is logged twice: in an attachment, and in its batch's summary.
placed as (
    select
        * exclude (command),
        coalesce(command, case
            when count(*) filter (where is_summary) over batch = 1
                then max(command) filter (where is_summary) over batch
        end) as command,
        bool_or(is_summary) over batch as is_summarised
    from logged
    window batch as (partition by session_id, agent_id, batch_id)
),

numbered as (
    select
        *,
        row_number() over (
            partition by session_id, agent_id, batch_id, command, is_summary order by position, note_number
        ) as occurrence
    from placed
),

merged as (
    select
        command,
        arg_min(event, is_summary) as event,
        min(outcome) as outcome,
        arg_min(duration_ms, is_summary) as duration_ms,
        -- An outcome that names no command belongs to one of the runs that its summary lists.
        bool_or(is_summary or command is not null or not is_summarised) as is_run
    from numbered
    where _in_scope(source, project, session_id, ts)
    group by session_id, agent_id, batch_id, command, occurrence
)

select
    event,
    command,
    count(*) filter (where is_run) as runs,
    count(*) filter (where outcome = 'error') as errors,
    count(*) filter (where outcome = 'blocked') as blocks,
    count(*) filter (where outcome = 'cancelled') as cancellations,
    quantile_disc(duration_ms, 0.5) as p50_ms,
    sum(duration_ms)::bigint as total_ms
from merged
group by all
order by runs desc, event asc, command asc
