"""Content blocks: text, tool calls and their results."""

from ccetl.formats.claude_code import agents, context, effects, git_calls, outcomes
from ccetl.formats.claude_code.line import Line
from ccetl.formats.claude_code.tools import hosted_tool, target_of, tool_named
from ccetl.formats.fields import Record, as_count, as_json, as_record, as_records, as_text, text_of
from ccetl.formats.rows import TextBlock, ToolResult, ToolUse, key_of

_HOSTED_TEXTS = ("error_code", "text", "title", "url", "stdout", "stderr")


def add_text(line: Line, number: int, block: Record, call_key: int | None) -> None:
    block_type = as_text(block.get("type"))
    text = block.get("thinking" if block_type == "thinking" else "text")
    text = text if type(text) is str else None
    content_key = key_of(f"{block_type} {as_json(block).decode() if text is None else text}")
    size = 0 if call_key is None else _output_bytes(block, text)
    line.rows.texts.append(TextBlock(*line.where, number, call_key, content_key, block_type, text, size))


def add_tool_use(line: Line, number: int, block: Record, call_key: int) -> None:
    tool_use_id, name = as_text(block.get("id")), as_text(block.get("name"))
    given = block.get("input")
    arguments, named = as_json(given), as_record(given)
    tool_key = key_of(tool_use_id or f"{call_key} {name} {arguments.decode()}")
    tool = tool_named(name) if block["type"] == "tool_use" else hosted_tool(name, as_text(block.get("server_name")))
    target = target_of(tool, named)
    file_id, byte_offset, thread_key, ts = line.where
    line.rows.tool_uses.append(
        ToolUse(
            file_id,
            byte_offset,
            thread_key,
            ts,
            number,
            call_key,
            tool_key,
            line.thread.step_offset,
            tool_use_id,
            name,
            tool.mcp_server,
            tool.mcp_tool,
            arguments,
            tool.kind,
            tool.action,
            target,
            len(arguments),
        )
    )
    if tool_use_id and (tool.kind == "shell" or name == "TaskOutput"):
        script = (target or "") if tool.action else None
        git_calls.follow_call(line, tool_use_id, script, is_powershell=tool.action == "run_powershell")
    if tool_use_id and name in agents.TOOLS:
        agents.add_call(line, tool_use_id, name, named)


def add_tool_result(line: Line, number: int, block: Record) -> ToolResult:
    tool_use_id = as_text(block.get("tool_use_id"))
    content = block.get("content")
    text = text_of(content)
    details = as_record(line.record.get("toolUseResult") or line.record.get("tool_use_result"))
    outcome, denied_by = outcomes.outcome_of(line.record, block, text, details)
    tool_key = key_of(tool_use_id or f"{line.original_id()} {number}")
    searches = as_count(details["searchCount"]) if "searchCount" in details else 0
    run = *outcomes.run_of(line, tool_use_id, details), outcomes.was_person_asked(line.record)
    result = ToolResult(*line.where, number, tool_key, tool_use_id, outcome, len(text), text, searches, denied_by, *run)
    line.rows.tool_results.append(result)
    if type(content) is list:
        context.add_loaded_tools(line, number, as_records(content))
    if "structuredPatch" in details and outcome == "ok":
        effects.add_file_change(line, number, tool_use_id, details)
    elif "file" in details and outcome == "ok":
        effects.add_file_read(line, number, tool_use_id, details)
    elif "bashEditDiff" in details:
        effects.add_shell_edits(line, number, tool_use_id, as_record(details["bashEditDiff"]))
    if tool_use_id in line.carry.git_plans or "gitOperation" in details:
        git_calls.add_result(line, number, tool_use_id, outcome, text, details)
    if tool_use_id and (tool_use_id in line.carry.awaited_tools or "agentId" in details):
        agents.add_result(line, tool_use_id, outcome, text, details)
    return result


def add_hosted_result(line: Line, number: int, block: Record) -> None:
    """The result of a tool that the API ran is in the response itself, in a shape of that tool's own."""
    tool_use_id, content = as_text(block.get("tool_use_id")), block.get("content")
    answers = as_records(content) or [as_record(content)]
    words = (as_text(answer.get(name)) for answer in answers for name in _HOSTED_TEXTS)
    text = as_text(content) or "\n".join(filter(None, words))
    has_failed = block.get("is_error") is True or any("error_code" in it or it.get("return_code") for it in answers)
    tool_key, outcome = key_of(tool_use_id or f"{line.original_id()} {number}"), "error" if has_failed else "ok"
    line.rows.tool_results.append(ToolResult(*line.where, number, tool_key, tool_use_id, outcome, len(text), text))


def _output_bytes(block: Record, text: str | None) -> int:
    """Thinking is summarised or left out, but its signature holds all of it, encrypted."""
    return len((as_text(block.get("signature") or block.get("data")) or text or "").encode())
