-- Each model call once. A copy that was exported while the call ran has fewer output tokens than a later one.

select *
from (
    select
        *,
        row_number() over (
            partition by call_id
            order by
                output_is_final desc,
                output_tokens desc,
                call_number is null asc,
                cost_usd is null asc,
                web_searches desc,
                turn_id is null asc,
                commit_id is null asc,
                stored_at asc nulls first,
                source asc
        ) as copy_number,
        max(ts) over (partition by session_id) as session_last_ts
    from usage_copies
) as copies
-- A call with no model and no time is from Codex's saved output, which gives way to the session's own log.
where (copy_number = 1 or call_id is null) and (model is not null or ts is not null or session_last_ts is null)
