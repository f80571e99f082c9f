-- What parts one session's work, and its cache misses, in the order of its logs.

with happenings as (
    select
        'commit' as kind,
        ts,
        position,
        agent_id,
        nullif(concat_ws(' ', left(sha, 7), subject), '') as subject
    from resolved.commits
    where session_id = $session_id
    union all by name
    select
        'compaction' as kind,
        ts,
        position,
        agent_id,
        before_tokens as tokens
    from compactions
    where session_id = $session_id
    union all by name
    select
        'cache_miss' as kind,
        misses.ts,
        calls.position,
        misses.agent_id,
        misses.cause as subject,
        misses.rewritten_tokens as tokens,
        misses.extra_cost_usd as cost_usd
    from cache_misses as misses
    inner join usage as calls on misses.call_id = calls.call_id
    where misses.session_id = $session_id and misses.cause != 'minor'
    union all by name
    select
        'subagent' as kind,
        spawns.ts,
        spawns.position,
        spawns.agent_id,
        agents.agent_id as subject
    from resolved.subagents as agents
    inner join tool_calls as spawns on agents.tool_call_id = spawns.tool_call_id
    where agents.session_id = $session_id
)

select *
from happenings
order by position, kind, subject
