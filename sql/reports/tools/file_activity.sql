-- Which files are read and edited most?
--
-- It counts the calls of the file tools that succeeded. For what shell commands did, see file_changes.
--
-- main: path, reads, edits, writes, errors, sessions
-- grain: path
-- column path: The file, as the model named it.
-- column reads: Calls of Read and NotebookRead.
-- column edits: Calls of Edit, MultiEdit and NotebookEdit.
-- column writes: Calls of Write, which makes a file or replaces it whole.
-- column errors: Calls of any of these that failed.
-- column sessions: Sessions that did any of that.
-- column last_ts: The latest such call.

select
    target as path,
    count(*) filter (where outcome = 'ok' and tool_action = 'read') as reads,
    count(*) filter (where outcome = 'ok' and tool_action = 'edit') as edits,
    count(*) filter (where outcome = 'ok' and tool_action = 'write') as writes,
    count(*) filter (where outcome = 'error') as errors,
    count(distinct session_id) as sessions,
    max(ts) as last_ts
from tool_calls
where tool_action in ('read', 'edit', 'write') and outcome in ('ok', 'error') and target is not null
group by path
order by reads + edits + writes desc, path asc
