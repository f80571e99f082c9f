-- For each choice, the four sessions with the largest contexts, and the thread in which each reached it.

with days as ( -- noqa: ST03
    select
        ts::date as day,
        repository,
        session_id,
        thread_id,
        agent_id is not null as is_subagent,
        max((context_tokens, -call_number)) as peak,
        min(call_number) as first_call,
        max(call_number) as last_call
    from usage
    where call_type = 'response' and context_tokens > 0
    group by all
),

threads as (
    select
        place,
        period,
        session_id,
        thread_id,
        repository,
        is_subagent,
        struct_extract_at(max(peak), 1) as context_tokens,
        -struct_extract_at(max(peak), 2) as peak_call,
        arg_max(day, peak) as day,
        min(first_call) as first_call,
        max(last_call) as last_call
    from _by_choice('days')
    group by place, period, session_id, thread_id, repository, is_subagent
    qualify row_number() over (partition by place, period, session_id order by context_tokens desc, thread_id asc) = 1
)

select *
from threads
qualify row_number() over (partition by place, period order by context_tokens desc, session_id asc) <= 4
