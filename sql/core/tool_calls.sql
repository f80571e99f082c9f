-- Which tools were called, and what came of each call?
--
-- grain: file_id, byte_offset, block_number
-- column file_id: The file that the row was read from. With byte_offset, it joins to events.
-- column byte_offset: Where its line starts in that file.
-- column source: The machine that the log is from.
-- column project: The directory that the session started in.
-- column session_id: The session where it first happened.
-- column agent_id: The subagent. Null on the main thread.
-- column ts: When it was logged. Null in older captures.
-- column block_number: The call's place among the blocks on its line, from 0.
-- column tool_use_id: The API's id for the call. It joins to the result's text in content_blocks.
-- column tool_name: The tool as the model named it, such as Bash.
-- column mcp_server: The MCP server. Null for a built-in tool.
-- column mcp_tool: The tool's name on that server.
-- column input: The arguments, as JSON.
-- column outcome: ok, error, denied (by a person, a rule or a hook), interrupted or no_result.
-- column duration_ms: From the call to its result, with any wait for permission. Null if either has no usable time.
-- column result_chars: The length of the result's text as the model saw it, which for a saved output is the preview.

select
    file_id,
    byte_offset,
    source,
    project,
    session_id,
    agent_id,
    ts,
    block_number,
    tool_use_id,
    tool_name,
    mcp_server,
    mcp_tool,
    input,
    outcome,
    duration_ms,
    result_chars
from _tool_calls
where _in_scope(source, project, session_id, ts)
