-- Each session that a record names or that has a message, with the figures that depend on no price.
--
-- grain: session_id

with logged as (
    select
        session_id,
        arg_min(file_id, position) as file_id,
        arg_min(client, position) as client,
        arg_min(source, position) as source,
        any_value(project) as project,
        min(first_ts) as first_ts,
        max(last_ts) as last_ts,
        bool_or(names_session) as is_named
    from _threads
    group by all
),

activity as (
    select
        session_id,
        min(ts) as first_ts,
        max(ts) as last_ts,
        count(*) filter (where kind = 'prompt') as prompts
    from resolved.messages
    group by all
),

agents as (
    select
        session_id,
        count(*) as subagents,
        count(*) filter (where not is_logged) as unlogged_subagents
    from _agents
    group by all
),

cost_states as (
    select
        session_id,
        arg_max((detail ->> 'cost_usd')::double, position) as cost_state_usd
    from _notes
    where kind = 'cost_state'
    group by all
),

run_totals as (
    select
        session_id,
        sum(cost_usd order by position) as runs_usd
    from resolved.runs
    group by all
)

select
    logged.* exclude (first_ts, last_ts, is_named),
    titles.title,
    coalesce(activity.first_ts, logged.first_ts) as started_at,
    coalesce(activity.last_ts, logged.last_ts) as ended_at,
    coalesce(activity.prompts, 0) as prompts,
    coalesce(agents.subagents, 0) as subagents,
    coalesce(agents.unlogged_subagents, 0) as unlogged_subagents,
    leads.lead_session_id,
    places.* exclude (session_id),
    cost_states.cost_state_usd,
    run_totals.runs_usd,
    case when activity.first_ts is not null then coalesce(worked.active_ms, 0) end as active_ms,
    case when activity.first_ts is not null then coalesce(worked.model_ms, 0) end as model_ms,
    case when activity.first_ts is not null then coalesce(worked.tools_ms, 0) end as tools_ms,
    case when activity.first_ts is not null then coalesce(worked.person_ms, 0) end as person_ms,
    coalesce(worked.lines_added, 0) as lines_added,
    coalesce(worked.lines_removed, 0) as lines_removed,
    coalesce(worked.commits, 0) as commits,
    coalesce(worked.pushes, 0) as pushes
from logged
left join activity on logged.session_id is not distinct from activity.session_id
left join agents on logged.session_id = agents.session_id
left join _session_titles as titles on logged.session_id = titles.session_id
left join _teammate_sessions as leads on logged.session_id = leads.session_id
left join _session_places as places on logged.session_id = places.session_id
left join cost_states on logged.session_id = cost_states.session_id
left join run_totals on logged.session_id = run_totals.session_id
left join _session_work as worked on logged.session_id is not distinct from worked.session_id
where logged.is_named or activity.prompts is not null
