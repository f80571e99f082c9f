-- When was a conversation compacted, why, and how much smaller did it get?
--
-- grain: file_id, byte_offset
-- column ts: When the compaction ended.
-- column session_id: The session.
-- column trigger: auto or manual.
-- column before_tokens: The context before, by the client's count, or else by the thread's previous call.
-- column after_tokens: The whole prompt of the thread's next call. Null if none came before the next compaction.
-- column kept_tokens: The client's own count of the messages that it kept. Null in older clients.
-- column duration_ms: How long it took. Null in older clients.
-- column project: The directory that the session started in.
-- column agent_id: The subagent. Null on the main thread.
-- column file_id: The file that it was read from. With byte_offset, it joins to events.
-- column byte_offset: Where its line starts in that file.

with timeline as (
    select
        session_id,
        agent_id,
        position,
        context_tokens
    from _calls
    where call_type = 'response' and context_tokens > 0
    union all by name
    select *
    from _notes
    where kind = 'compaction'
),

between_calls as (
    select
        *,
        lag(context_tokens) over thread as previous_tokens,
        lead(context_tokens) over thread as after_tokens
    from timeline
    window thread as (partition by session_id, agent_id order by position)
)

select
    ts,
    session_id,
    detail ->> 'trigger' as trigger,
    coalesce((detail ->> 'tokens_before')::bigint, previous_tokens) as before_tokens,
    after_tokens,
    (detail ->> 'tokens_after')::bigint as kept_tokens,
    (detail ->> 'duration_ms')::bigint as duration_ms,
    project,
    agent_id,
    file_id,
    byte_offset
from between_calls
where kind = 'compaction' and _in_scope(source, project, session_id, ts)
order by ts, position
