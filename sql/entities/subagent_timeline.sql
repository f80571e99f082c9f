-- What happened to each subagent, in order?
--
-- Use it to check what an agent says happened against what did.
--
-- main: agent_id, step, event, ts, thread, status
-- grain: session_id, agent_id, step
-- dated by: agent_started_at
-- exports: session_id, agent_id, event, thread, status, source, project, thread_id, client
-- columns: session_id
-- column agent_id: The subagent.
-- column step: The event's place in the agent's story, from 1.
-- column ts: When it happened. Null in older captures and in a workflow's journal.
-- column event: spawned, receipt, hand_back_accepted, hand_back_refused, finished (it ended its turn), enqueued,
--   announced (in a capture), notification, report_received, call_failed, status_checked, or resumed (by SendMessage).
-- column thread: Whose log has the event: main, an agent's id, or a workflow's run id.
-- column status: The status that came with it, such as completed or killed.
-- column text: The prompt, message or report.
-- column file_id: The file that tells of it. Null for finished.
-- column byte_offset: Where that line starts.
-- columns: source, project, thread_id, client
-- column agent_started_at: When the subagent started, which is what a date filter goes by.

select
    session_id,
    agent_id,
    step,
    ts,
    event,
    thread,
    status,
    text,
    event_file_id as file_id,
    byte_offset,
    source,
    project,
    thread_id,
    client,
    agent_started_at
from resolved.subagent_timeline
order by agent_started_at, session_id, agent_id, step
