-- Which subagents ran, what did each report, and did the report arrive?
--
-- An agent that was resumed shows its latest round. The totals are its own, without its children's.
--
-- main: agent_id, description, cost_usd, status, delivery, agent_type
-- grain: thread_id
-- dated by: ts
-- exports: source, project, session_id, agent_id, agent_type, parent_agent_id, tool_use_id, status, delivery,
--   delivered_to, thread_id, turn_id, tool_call_id, client, repository, own_session_id
-- column file_id: The file with the agent's first line, or with its spawning call if it left no lines.
-- column byte_offset: Where that line starts.
-- columns: source, project, session_id
-- column agent_id: The agent's id. One that has none goes by its first uuid, or by its spawning call's id.
-- column ts: When it started.
-- column ended_at: When it last wrote.
-- column agent_type: Its type, such as Explore.
-- column description: The few words that its caller gave it.
-- column prompt: What it was asked.
-- column parent_agent_id: The agent that spawned it. Null if the main thread did.
-- column depth: 1 under the main thread, 2 under such an agent, and so on.
-- column tool_use_id: The call that spawned it, or that started its workflow.
-- column status: finished; how the client says it ended, such as failed or killed; or else unfinished.
-- column report: Its accepted hand-back, a teammate's last message to its lead, or else its last text.
-- column delivery: delivered (to the thread or workflow that spawned it), misdelivered (to another thread), undelivered
--   (it finished, and no thread got the report), unfinished, or unknown (no spawning call is loaded).
-- column delivered_to: Who got the report: main, an agent's id, or a workflow's run id. Null if no one did.
-- column returned_early: Whether it reported while its own children were running.
-- column calls: Its billed model calls.
-- columns: input_tokens, output_tokens, cache_read_tokens, cache_write_tokens
-- column cost_usd: The cost of its priced calls. Null if no call is known, or none has a price.
-- columns: unpriced_calls
-- column thread_id: The subagent's key. It joins to threads.
-- column turn_id: The turn that set it off. It joins to turns.
-- column tool_call_id: The call that spawned it. It joins to tool_calls. Null if that call is not loaded.
-- columns: client, repository
-- column is_logged: Whether any of its lines is loaded, from its own log or its parent's. If not, its cost is unknown.
-- column reported_tokens: The tokens that its caller was told of. They are its last call's alone, and in no total.
-- column reported_tool_calls: The tool calls that its caller was told of.
-- column reported_duration_ms: The time that its caller was told of.
-- column own_session_id: For a teammate in a session of its own, that session, which has its calls and cost.
-- columns: lower_bound_calls

select
    agents.file_id,
    agents.byte_offset,
    agents.source,
    agents.project,
    agents.session_id,
    agents.agent_id,
    agents.ts,
    agents.ended_at,
    agents.agent_type,
    agents.description,
    agents.prompt,
    agents.parent_agent_id,
    agents.depth,
    agents.tool_use_id,
    agents.status,
    agents.report,
    agents.delivery,
    agents.delivered_to,
    agents.returned_early,
    coalesce(totals.calls, 0) as calls,
    coalesce(totals.input_tokens, 0) as input_tokens,
    coalesce(totals.output_tokens, 0) as output_tokens,
    coalesce(totals.cache_read_tokens, 0) as cache_read_tokens,
    coalesce(totals.cache_write_tokens, 0) as cache_write_tokens,
    totals.cost_usd,
    coalesce(totals.unpriced_calls, 0) as unpriced_calls,
    agents.thread_id,
    agents.turn_id,
    agents.tool_call_id,
    agents.client,
    repositories.repository,
    agents.is_logged,
    agents.reported_tokens,
    agents.reported_tool_calls,
    agents.reported_duration_ms,
    agents.own_session_id,
    coalesce(totals.lower_bound_calls, 0) as lower_bound_calls
from resolved.subagents as agents
left join _thread_totals as totals on agents.thread_id = totals.thread_id
left join _repositories as repositories on agents.session_id = repositories.session_id
order by agents.ts, agents.session_id, agents.agent_id
