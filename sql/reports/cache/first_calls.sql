-- How large is each session's context before any work is done, and how much of it was already cached?
--
-- The first call holds the system prompt, the tools, the memory files and the first prompt.
--
-- main: session_id, context_tokens, ts, model, cache_read_tokens
-- grain: session_id
-- exports: session_id, version, model, project
-- columns: session_id
-- column ts: When its main thread first called the model.
-- columns: version, model, context_tokens
-- column cache_read_tokens: The part that an earlier session had left in the cache.
-- column cache_write_tokens: The part that was written to the cache.
-- column is_continued: Whether it follows copied calls or a compaction, and so carries an earlier conversation too.
-- columns: project, title

select
    usage.session_id,
    usage.ts,
    usage.version,
    usage.model,
    usage.context_tokens,
    usage.cache_read_tokens,
    usage.cache_write_tokens,
    threads.is_continued,
    usage.project,
    threads.title
from usage
left join threads on usage.thread_id = threads.thread_id
where usage.call_number = 1 and usage.agent_id is null
order by usage.ts, usage.session_id
