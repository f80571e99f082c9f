-- How full did the context get in each session, with each model?
--
-- The logs do not name the context window, but a prompt that was accepted shows how large it was at least.
--
-- main: session_id, peak_context_tokens, window_share, model, title
-- grain: session_id, model
-- exports: session_id, model, project
-- column session_id: The session, its subagents included.
-- columns: model
-- column calls: Its responses.
-- column peak_context_tokens: The largest prompt.
-- column implied_window_tokens: The smaller of Claude's two windows, 200,000 and 1,000,000, that holds it; else null.
-- column window_share (share): The share of that window that the prompt filled, from 0 to 1.
-- columns: project, title

with totals as (
    select
        session_id,
        model,
        count(*) as calls,
        max(context_tokens) as peak_context_tokens,
        case
            when peak_context_tokens <= 200000 then 200000
            when peak_context_tokens <= 1000000 then 1000000
        end as implied_window_tokens,
        peak_context_tokens / implied_window_tokens as window_share,
        project
    from usage
    where call_type = 'response' and context_tokens > 0
    group by session_id, model, project
)

select
    totals.*,
    sessions.title
from totals
left join sessions on totals.session_id = sessions.session_id
order by totals.peak_context_tokens desc, totals.session_id asc, totals.model asc
