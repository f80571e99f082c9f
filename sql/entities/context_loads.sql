-- What did the client put into each context, and for which calls?
--
-- Each stays until its thread is compacted, or until it is removed or loaded again. What a fork inherited is listed
-- only for its origin. Logs from before Claude Code 2.1.305 do not show the system prompt, the tools that are not
-- deferred, or the top-level CLAUDE.md.
--
-- main: ts, kind, name, chars, session_id, part
-- grain: thread_id, first_call_number, last_call_number, kind, name, part
-- dated by: ts, last_ts
-- exports: source, project, session_id, agent_id, thread_id, client, kind, part
-- columns: source, project
-- column session_id: The session where it first happened.
-- columns: agent_id, thread_id, client
-- column ts: The time of the first call that carried it.
-- column last_ts: That of the thread's last call before the next compaction, or before its tools next changed.
-- column first_call_number: The first call that carried it, as usage numbers the thread's calls.
-- column last_call_number: The last.
-- column kind: system_prompt, tool (a built-in one), mcp_server, skill, agent, memory or hook.
-- column name: Its name, or the memory file's path. A server is spelt as in tool_calls.
-- column label: The server as /mcp shows it, where the log says.
-- column part: listing, instructions, content, tool_name (of deferred tools) or tool_definition.
-- column chars: Its length. Null if the log does not give it.
-- column is_in_prefix: Whether it is sent ahead of the messages, where sessions share it in the cache.

select
    source,
    project,
    session_id,
    agent_id,
    thread_id,
    client,
    ts,
    last_ts,
    first_call_number,
    last_call_number,
    kind,
    name,
    label,
    part,
    chars,
    is_in_prefix
from resolved.context_loads
