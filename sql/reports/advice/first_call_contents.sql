-- What was each session's first call made of?
--
-- The client's parts are estimates, at four characters to a token. The rest is what remains of the call's real prompt.
-- Logs from before Claude Code 2.1.305 do not show the system prompt, the tools or the top-level CLAUDE.md, so there
-- the rest holds those too.
--
-- main: session_id, kind, items, estimated_tokens, share
-- grain: session_id, kind
-- exports: session_id, kind
-- columns: session_id
-- column kind: A kind of context_loads, or rest: the first prompt, the client's reminders, and whatever is not logged.
-- column items: The tools, skills, files or other things of that kind. Null for the rest.
-- column estimated_tokens: Their size. Null if the log does not give it.
-- column share (share): That as a share of the call's prompt, from 0 to 1.

with first_prompts as (
    select
        session_id,
        thread_id,
        context_tokens
    from usage
    where call_number = 1 and agent_id is null
),

loaded as (
    select
        thread_id,
        kind,
        count(distinct name) as items,
        ceil(sum(chars) / 4)::bigint as estimated_tokens
    from context_loads
    where first_call_number = 1 and agent_id is null
    group by thread_id, kind
),

parts as (
    select * from loaded
    union all by name
    select
        first_prompts.thread_id,
        'rest' as kind,
        greatest(first_prompts.context_tokens - coalesce(sum(loaded.estimated_tokens), 0), 0)::bigint
            as estimated_tokens
    from first_prompts
    left join loaded on first_prompts.thread_id = loaded.thread_id
    group by first_prompts.thread_id, first_prompts.context_tokens
)

select
    first_prompts.session_id,
    parts.kind,
    parts.items,
    parts.estimated_tokens,
    parts.estimated_tokens / sum(parts.estimated_tokens) over (partition by parts.thread_id) as share
from parts
inner join first_prompts on parts.thread_id = first_prompts.thread_id
order by first_prompts.session_id asc, parts.kind = 'rest' asc, parts.estimated_tokens desc nulls last, parts.kind asc
