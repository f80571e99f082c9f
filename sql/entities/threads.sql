-- Which threads are there: the main one of each session, and its subagents?
--
-- A date filter picks the threads that were active in the period, whole.
--
-- main: session_id, title, cost_usd, agent_type, calls
-- grain: thread_id
-- dated by: started_at, ended_at
-- exports: thread_id, client, source, project, session_id, agent_id, agent_type, parent_thread_id, repository
-- column thread_id: The thread's key.
-- columns: client, source, project
-- column session_id: The session. Null for a file that holds no conversation, such as one of summaries only.
-- columns: agent_id, agent_type
-- column parent_thread_id: The thread that spawned it. Null for a main thread, and where that one is not loaded.
-- column depth: 0 for a main thread, 1 for its subagents, and so on.
-- column title: The session's title, or the subagent's description.
-- column started_at: Its first record, copied ones included.
-- column ended_at: Its last record.
-- column is_continued: Whether its first call follows copied calls or a compaction, and so carries an earlier
--   conversation.
-- column calls: Its own billed model calls, without its subagents'.
-- columns: input_tokens, output_tokens, cache_read_tokens, cache_write_tokens
-- column cost_usd: The cost of its priced calls. Null if it has calls and none has a price.
-- columns: unpriced_calls, repository, lower_bound_calls

select
    threads.thread_id,
    threads.client,
    threads.source,
    threads.project,
    threads.session_id,
    threads.agent_id,
    threads.agent_type,
    threads.parent_thread_id,
    threads.depth,
    threads.title,
    threads.started_at,
    threads.ended_at,
    threads.is_continued,
    coalesce(totals.calls, 0) as calls,
    coalesce(totals.input_tokens, 0) as input_tokens,
    coalesce(totals.output_tokens, 0) as output_tokens,
    coalesce(totals.cache_read_tokens, 0) as cache_read_tokens,
    coalesce(totals.cache_write_tokens, 0) as cache_write_tokens,
    case when totals.calls is null and threads.agent_id is null then 0 else totals.cost_usd end as cost_usd,
    coalesce(totals.unpriced_calls, 0) as unpriced_calls,
    repositories.repository,
    coalesce(totals.lower_bound_calls, 0) as lower_bound_calls
from resolved.threads as threads
left join _thread_totals as totals on threads.thread_id = totals.thread_id
left join _repositories as repositories on threads.session_id = repositories.session_id
