"""Assistant lines, and the other places where a model call is billed."""

from ccetl.formats.claude_code import blocks, notes
from ccetl.formats.claude_code.line import Line
from ccetl.formats.claude_code.tools import server_named
from ccetl.formats.claude_code.usage import counts_of, is_refusal_billed, iterations_billed_apart, repeated_tokens
from ccetl.formats.fields import Record, as_record, as_text, blocks_of, shape_of, text_of
from ccetl.formats.model_names import model_named
from ccetl.formats.recent import remember
from ccetl.formats.rows import CallLine, key_of

_SYNTHETIC_MODEL = "<synthetic>"


def add_response(line: Line) -> None:
    record = line.record
    message = record.get("message")
    if type(message) is not dict:
        return
    request_id = as_text(record.get("requestId") or record.get("request_id"))
    call_key = key_of(as_text(message.get("id")) or request_id or line.original_id())
    model = as_text(message.get("model"))
    if model == _SYNTHETIC_MODEL:
        _add_call(line, call_key, "synthetic", message, model, request_id)
        notes.add_failed_response(line, text_of(message.get("content")))
    else:
        _add_call(line, call_key, "response", message, model, request_id)
        line.thread.response_offset = line.byte_offset
        if record.get("isAbortedMidStream") is True:
            notes.add_stream_cut(line)
    line.thread.has_ended_turn = message.get("stop_reason") == "end_turn"
    for number, block in enumerate(blocks_of(message.get("content"))):
        block_type = block.get("type")
        if block_type in ("tool_use", "server_tool_use", "mcp_tool_use"):
            blocks.add_tool_use(line, number, block, call_key)
        elif "tool_use_id" in block:
            blocks.add_hosted_result(line, number, block)
        else:
            blocks.add_text(line, number, block, call_key)


def add_side_call(line: Line, attachment: Record) -> None:
    """In `calls.jsonl.record`, one attachment names the model and a later one in its chain has the usage."""
    came = as_record(attachment.get("came"))
    model = follow_side_call(line, as_text(as_record(attachment.get("sent")).get("model")))
    if type(came.get("usage")) is dict:
        request_id = as_text(came.get("requestId"))
        call_type = "compaction" if attachment.get("source") == "compact" else "side_call"
        answer = {"usage": came["usage"], "stop_reason": None if came.get("isAborted") else came.get("stop_reason")}
        _add_call(line, key_of(request_id or line.original_id()), call_type, answer, model, request_id)


def follow_side_call(line: Line, model: str | None = None) -> str | None:
    """Hand a side call's model down its chain of records, since two calls can be under way at once."""
    models = line.carry.side_call_models
    model = model or models.get(as_text(line.record.get("parentUuid")) or "") or next(reversed(models.values()), None)
    if model:
        remember(models, line.original_id(), model)
    return model


def _add_call(line: Line, key: int, call_type: str, message: Record, model: str | None, request_id: str | None) -> None:
    usage = as_record(message.get("usage"))
    line.rows.calls.append(_call_line(line, key, 0, call_type, message, model, request_id, usage))
    steps = usage.get("iterations")
    if not steps:
        return
    if type(steps) is list and len(steps) > 1:
        other_passes, later_reads = repeated_tokens(usage)
        line.rows.calls[-1] = line.rows.calls[-1]._replace(
            other_pass_tokens=other_passes, later_read_tokens=later_reads
        )
    for index, step_type, step in iterations_billed_apart(usage):
        step_model = as_text(step.get("model")) or model
        # Fast mode belongs to the model that was asked for it; the region belongs to the request.
        settings = {"speed": step_model == model and usage.get("speed"), "inference_geo": usage.get("inference_geo")}
        line.rows.calls.append(
            _call_line(line, key, index, step_type, message, step_model, request_id, settings | step)
        )


def _call_line(
    line: Line,
    key: int,
    index: int,
    call_type: str,
    message: Record,
    model: str | None,
    request_id: str | None,
    usage: Record,
) -> CallLine:
    record = line.record
    input_tokens, output_tokens, cache_read, cache_write_5m, cache_write_1h, web_searches, is_impossible = counts_of(
        usage
    )
    miss = as_record(message["diagnostics"]).get("cache_miss_reason") if "diagnostics" in message else None
    stop_reason, request_ref = as_text(message.get("stop_reason")), as_text(record.get("requestRef"))
    skill = mcp_server = plugin = None
    if "attributionSkill" in record or "attributionMcpServer" in record or "attributionPlugin" in record:
        skill, mcp_server, plugin = (as_text(record.get(f"attribution{to}")) for to in ("Skill", "McpServer", "Plugin"))
    is_billed = True
    if call_type == "declined":
        triggers = [block.get("trigger") for block in blocks_of(message.get("content")) if "trigger" in block]
        is_billed = is_refusal_billed(output_tokens, triggers[-1] if triggers else None)
    elif stop_reason == "refusal" and index == 0:
        is_billed = is_refusal_billed(output_tokens, message.get("stop_details"))
    priced_as, is_fast, region = model_named(model)
    file_id, byte_offset, thread_key, ts = line.where
    # Positional, since keywords would take a tenth of the time that a log takes to parse.
    return CallLine(
        file_id,
        byte_offset,
        thread_key,
        ts,
        key,
        index,
        call_type,
        line.thread.step_offset,
        as_text(message.get("id")),
        request_id,
        request_ref,
        as_text(record.get("gitBranch")),
        line.client_version,
        shape_of(message.get("content")),
        stop_reason,
        as_text(as_record(miss).get("type") or miss) if miss else None,
        model,
        priced_as,
        is_fast or usage.get("speed") == "fast",
        region or ("us" if usage.get("inference_geo") == "us" else None),
        input_tokens,
        output_tokens,
        cache_read,
        cache_write_5m,
        cache_write_1h,
        web_searches,
        as_text(record.get("effort")),
        skill,
        mcp_server and server_named(mcp_server),
        plugin,
        is_billed,
        is_impossible,
        0,
        0,
        line.carry.requests.get(request_ref) if request_ref else None,
    )
