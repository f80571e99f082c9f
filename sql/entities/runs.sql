-- How did each run of `claude -p` or `codex exec --json` end, by the client's own account?
--
-- These figures are a cross-check. Never add them to usage, which already holds the same calls.
--
-- main: ts, session_id, cost_usd, subtype, num_turns, duration_ms
-- grain: file_id, byte_offset
-- dated by: ts
-- exports: source, project, session_id, subtype, thread_id, client, repository
-- column file_id: The capture that the result was read from.
-- column byte_offset: Where the result starts in that file.
-- column source: The machine that the capture is from.
-- columns: project, session_id
-- column ts: When the result was written. Null in older captures.
-- column subtype: success, or the kind of failure.
-- column is_error: Whether the run failed.
-- column duration_ms: How long it took.
-- column num_turns: The round trips that the client counted.
-- column input_tokens: Uncached prompt tokens of this turn's main thread.
-- column output_tokens: Its output tokens.
-- column cache_read_tokens: Its prompt tokens read from the cache.
-- column cache_write_tokens: Its prompt tokens written to the cache.
-- column cost_usd: This result's own share of the client's running total. It can be summed.
-- column running_cost_usd: That running total, which can carry over resumes and forks.
-- column result: The final answer.
-- columns: thread_id, client, repository
-- column may_include_parent: True for a thread's first run where only `codex exec --json` output is loaded. If the
--   thread is a fork, which that output does not say, its tokens include its parent's.

select
    runs.file_id,
    runs.byte_offset,
    runs.source,
    runs.project,
    runs.session_id,
    runs.ts,
    runs.subtype,
    runs.is_error,
    runs.duration_ms,
    runs.num_turns,
    runs.input_tokens,
    runs.output_tokens,
    runs.cache_read_tokens,
    runs.cache_write_tokens,
    runs.cost_usd,
    runs.running_cost_usd,
    runs.result,
    runs.thread_id,
    runs.client,
    repositories.repository,
    runs.may_include_parent
from resolved.runs as runs
left join _repositories as repositories on runs.session_id = repositories.session_id
order by runs.ts, runs.session_id, runs.position
