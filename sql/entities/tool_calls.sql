-- Which tools were called, and what came of each call?
--
-- main: ts, tool_name, target, outcome, duration_ms
-- grain: tool_call_id
-- dated by: ts
-- exports: source, project, session_id, agent_id, tool_use_id, tool_name, mcp_server, mcp_tool, outcome, tool_call_id,
--   call_id, thread_id, turn_id, client, agent_type, tool_kind, tool_action, repository, denied_by
-- columns: file_id, byte_offset, source, project
-- column session_id: The session where it first happened.
-- columns: agent_id, ts
-- column block_number: The call's place among the blocks on its line, from 0.
-- column tool_use_id: The API's id for the call, which gateways reuse.
-- columns: tool_name
-- column mcp_server: The MCP server. Null for a built-in tool.
-- column mcp_tool: The tool's name on that server.
-- column input: The arguments, as JSON.
-- column outcome: ok, error, denied, interrupted (by a person, or because a call beside it failed) or no_result.
-- column duration_ms: How long the tool ran, by the client's own timing. Where wait_ms is null there is none, and this
--   is the time from the call to its result, with any wait for permission. Null if either has no usable time, or if
--   is_wait_estimated.
-- column result_chars: The length of the result's text as the model saw it, which for a saved output is the preview.
-- column tool_call_id: The tool call's key. It joins to its input and its result in content_blocks.
-- column call_id: The model call that made it. It joins to usage.
-- columns: thread_id, turn_id, client, agent_type, position
-- column tool_kind: shell, read, edit, search, web, agent, mcp or other, whatever the client calls the tool.
-- column tool_action: What it does, where a report needs to know: run (a POSIX shell command), run_powershell, read,
--   edit, write, spawn, message, skill, load_tools, ask (a question to the person), plan, script (it calls other tools)
--   or hosted (the API ran it). Otherwise null.
-- column target: The argument that says most: its file, command, pattern, URL, query, description, skill or message.
-- column error: The one line of a failed call's result that best tells why. Null unless the outcome is error.
-- column repeats: Further blocks for it in its own file.
-- column copies: Blocks for it in other files.
-- columns: repository
-- column denied_by: person, rule, hook or classifier. It is rule also where no rule allowed the call and no one could
--   be asked. Null where nothing was denied, or the log does not say.
-- column wait_ms: From the call until the tool began to run, mostly for permission. Null where the log does not say.
-- column is_wait_estimated: True where a file was read, edited or searched with no timing, and a person was asked or
--   it took two minutes or more. All of its time is then taken for a wait.

select
    calls.file_id,
    calls.byte_offset,
    calls.source,
    calls.project,
    calls.session_id,
    calls.agent_id,
    calls.ts,
    calls.block_number,
    uses.tool_use_id,
    calls.tool_name,
    calls.mcp_server,
    calls.mcp_tool,
    uses.input,
    calls.outcome,
    calls.duration_ms,
    calls.result_chars,
    calls.tool_call_id,
    calls.call_id,
    calls.thread_id,
    calls.turn_id,
    calls.client,
    calls.agent_type,
    calls.position,
    calls.tool_kind,
    calls.tool_action,
    uses.target,
    calls.error,
    calls.repeats,
    calls.copies,
    repositories.repository,
    calls.denied_by,
    calls.wait_ms,
    calls.is_wait_estimated
from stored.tool_uses as uses
inner join resolved.tool_calls as calls
    on uses.file_id = calls.file_id and uses.byte_offset = calls.byte_offset and uses.block_number = calls.block_number
left join _repositories as repositories on calls.session_id = repositories.session_id
