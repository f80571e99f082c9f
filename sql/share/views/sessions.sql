-- A session's counts follow the rows that count, which may come from several exports.

with prompts as (
    select
        session_id,
        count(*) as prompts
    from whole_messages
    where kind = 'prompt'
    group by all
),

agents as (
    select
        session_id,
        count(*) as subagents,
        count(*) filter (where not is_logged) as unlogged_subagents
    from whole_subagents
    group by all
)

select
    sessions.* replace (
        coalesce(prompts.prompts, 0) as prompts,
        coalesce(agents.subagents, 0) as subagents,
        coalesce(agents.unlogged_subagents, 0) as unlogged_subagents
    )
from whole_sessions as sessions
left join prompts on sessions.session_id is not distinct from prompts.session_id
left join agents on sessions.session_id is not distinct from agents.session_id
