-- When did sync run, and how did it go?
--
-- Of a report's filters, only the dates apply.
--
-- main: started_at, outcome, files, bytes, duration_ms, error
-- grain: started_at
-- dated by: started_at
-- exports: outcome
-- column started_at: When the sync began.
-- column duration_ms: How long it took.
-- column outcome: ok; partial (some sources, files or the export failed, and the rest loaded); failed; or interrupted.
-- column error: What went wrong. Null if nothing did.
-- column files: Files that had something new.
-- column bytes: New bytes.
-- column records: New records.
-- column responses: Distinct responses among them.
-- column tool_calls: Distinct tool calls among them.

select
    started_at,
    duration_ms,
    outcome,
    error,
    files,
    bytes,
    records,
    responses,
    tool_calls
from stored.runs
order by started_at desc
