-- Where did the time go?
--
-- The parts add up to the sessions' active_ms, and a filter picks whole turns. Where several things go on at once,
-- the time counts once: for a question that awaits its answer, else for a tool that is running, else for the model. A
-- subagent's time is that of its own model and tools. A wait for permission is the person's where they refused, and
-- where tool_calls has its wait_ms. Otherwise no log tells it from the tool's run.
--
-- main: activity, duration_ms, share
-- grain: activity
-- exports: activity
-- column activity: model, tools or person (reading, typing, or deciding on a question, a plan or a permission).
-- column duration_ms: The time.
-- column share (share): Its share of the active time, from 0 to 1.

with parts as (
    select
        unnest(['model', 'tools', 'person']) as activity,
        unnest([sum(model_ms), sum(tools_ms), sum(person_ms)])::bigint as duration_ms
    from turns
)

select
    activity,
    duration_ms,
    duration_ms / nullif(sum(duration_ms) over (), 0) as share
from parts
where duration_ms is not null
order by duration_ms desc, activity asc
