-- The medians of the compactions in the period, or what is assumed where there are none.
--
-- That of a short conversation, below the limit of the smallest window, is too cheap to stand for the others.
--
-- grain: one row

with own as (
    select
        count(*) as own_compactions,
        median(compactions.after_tokens) as after_tokens,
        median(compactions.kept_tokens) as kept_tokens,
        median(restarts.written_tokens) as written_tokens
    from compactions
    asof inner join (select * from _claude_calls where is_after_compaction) as restarts
        on compactions.thread_id = restarts.thread_id and compactions.position < restarts.position
    where compactions.before_tokens >= 67000 and compactions.after_tokens is not null
),

usual as (
    select
        median(output_tokens) filter (where call_type = 'compaction' and context_tokens >= 67000) as summary_tokens,
        median(context_tokens) filter (where call_number = 1 and is_main) as start_tokens
    from _claude_calls
)

select
    own.own_compactions,
    -- A first prompt that is larger still is a fork's, or holds what a summary would not keep.
    coalesce(own.after_tokens, least(coalesce(usual.start_tokens, 20000), 60000) + 20000)::bigint as restart_tokens,
    -- Few clients log the call that writes the summary. What they count as kept is mostly that summary.
    coalesce(usual.summary_tokens, own.kept_tokens, 10000)::bigint as summary_tokens,
    coalesce(own.written_tokens, restart_tokens)::bigint as written_tokens
from own
cross join usual
