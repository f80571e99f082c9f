-- The main threads of the five costliest sessions.
--
-- Each is cut into 150 stretches. The highest and lowest call of each keep the line's shape, however long it is.

with costliest as (
    select
        session_id,
        parse_filename(project) as project,
        cost_usd
    from cost_by_session
    order by round(cost_usd, 9) desc nulls last, session_id asc
    limit 5
),

stretches as (
    select
        costliest.*,
        calls.call_number,
        calls.context_tokens,
        calls.is_after_compaction,
        ntile(150) over (partition by calls.session_id order by calls.call_number) as stretch
    from context_by_call as calls
    inner join costliest on calls.session_id = costliest.session_id
    where calls.agent_id is null
)

select * exclude (stretch)
from stretches
qualify
    row_number() over (partition by session_id, stretch, is_after_compaction order by context_tokens, call_number)
    in (1, count(*) over (partition by session_id, stretch, is_after_compaction))
order by round(cost_usd, 9) desc nulls last, session_id asc, call_number asc
