-- How large is each session's context before any work is done, and how much of it was already cached?
--
-- The first call holds the system prompt, the tools, the memory files and the first prompt.
--
-- grain: session_id
-- column session_id: The session.
-- column ts: When its main thread first called the model.
-- column version: The version of the client.
-- column model: The model as it was logged.
-- column context_tokens: The whole prompt: input, cache read and cache write.
-- column cache_read_tokens: The part that an earlier session had left in the cache.
-- column cache_write_tokens: The part that was written to the cache.
-- column is_continued: Whether it follows copied calls or a compaction, and so carries an earlier conversation too.
-- column project: The directory that the session started in.

-- Copies are included, so a call that lies after its file's first response follows an earlier conversation.
with first_responses as (
    select
        thread_key,
        min(byte_offset) as byte_offset
    from stored.calls
    where call_type = 'response'
    group by all
)

select
    calls.session_id,
    calls.ts,
    calls.version,
    calls.model,
    calls.context_tokens,
    calls.cache_read_tokens,
    calls.cache_write_tokens,
    calls.is_after_compaction or calls.byte_offset > first_responses.byte_offset as is_continued,
    calls.project
from _call_steps as calls
inner join first_responses on calls.thread_key = first_responses.thread_key
where
    calls.call_number = 1
    and calls.agent_id is null
    and _in_scope(calls.source, calls.project, calls.session_id, calls.ts)
order by calls.ts, calls.session_id
