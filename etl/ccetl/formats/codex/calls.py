"""Model calls. A response is written as its items, and then its usage: once or twice, and repeated at will."""

from ccetl.formats.codex import turns
from ccetl.formats.codex.line import Carry, Line, short_name
from ccetl.formats.fields import Record, as_count, as_number, as_record, as_text
from ccetl.formats.model_names import model_named
from ccetl.formats.recent import remember
from ccetl.formats.rows import CallLine, key_of

_COUNTS = ("input_tokens", "cached_input_tokens", "cache_write_input_tokens", "output_tokens")
_NO_USAGE = [0, 0, 0, 0]
_FAST_TIERS = ("priority", "fast")
_STANDARD_TIERS = (None, "default", "auto", "standard")
_MOST_UNMATCHED = 16
_MOST_TOTALS = 8


def key_of_response(line: Line, *, calls_tool: bool = False) -> int:
    """The call that a response item belongs to. Its first item stores it with no usage, which may never come."""
    carry = line.carry
    if carry.last_call and carry.last_call["awaits_content"]:
        return key_of(carry.last_call["name"])
    if not carry.is_call_open:
        carry.is_call_open = carry.is_turn_running = True
        _add_line(line, {"name": _next_name(carry), "counts": _NO_USAGE})
    carry.has_called_tool |= calls_tool
    return key_of(_next_name(carry))


def key_of_latest(line: Line) -> int | None:
    carry = line.carry
    if carry.is_call_open:
        return key_of(_next_name(carry))
    return key_of(carry.last_call["name"]) if carry.last_call else None


def add_usage_record(line: Line) -> None:
    carry, record = line.carry, line.payload
    response_id, usage = as_text(record.get("response_id")), as_record(record.get("usage"))
    if not usage or (response_id and short_name(response_id) in carry.seen):
        return
    if response_id:
        remember(carry.seen, short_name(response_id), None)
    is_late = short_name(as_text(record.get("turn_id")) or "") in carry.seen
    if not (is_late or carry.is_call_open):
        turns.follow_turn(line)
    counts, last = _counts(usage), carry.last_call
    if last and not last["is_recorded"] and last["counts"] == counts and not carry.is_call_open:
        last |= {"is_recorded": True, "response_id": response_id}
        _add_line(line, last)
        return
    carry.unmatched_usage = [*carry.unmatched_usage[-_MOST_UNMATCHED:], counts]
    if response_id and is_late and record["turn_id"] != carry.turn_id:
        _add_line(line, {"name": response_id, "response_id": response_id, "counts": counts, "stop_reason": "end_turn"})
    else:
        _end_call(line, usage, response_id, is_recorded=True)


def add_token_count(line: Line) -> None:
    carry, info = line.carry, as_record(line.payload.get("info"))
    before = carry.total
    if not follow_total(line):
        return
    usage = as_record(info.get("last_token_usage"))
    if not usage and carry.total:
        growth = (max(now - then, 0) for now, then in zip(carry.total, before or _NO_USAGE, strict=True))
        usage = dict(zip(_COUNTS, growth, strict=True))
    counts = _counts(usage)
    _add_starting_total(line, counts)
    if counts in carry.unmatched_usage:
        del carry.unmatched_usage[: carry.unmatched_usage.index(counts) + 1]
    elif any(counts) and not (before is None and _is_inherited(carry, counts)):
        _end_call(line, usage, None, is_recorded=False)


def follow_total(line: Line) -> bool:
    """Whether a `token_count` has news. One is also written whenever the rate limits arrive.

    Several running totals can take turns in one rollout, and each repeats its own latest count.
    """
    carry, info = line.carry, as_record(line.payload.get("info"))
    logged, last = as_record(info.get("total_token_usage")), as_record(info.get("last_token_usage"))
    if not logged:
        return bool(last)
    total, standing = _counts(logged), [*carry.other_totals, *filter(None, [carry.total])]
    grown_from = [now - added for now, added in zip(total, _counts(last), strict=True)] if last else carry.total
    carry.total = total
    carry.other_totals = [other for other in standing if other not in (total, grown_from)][-_MOST_TOTALS:]
    return total not in standing


def add_captured_line(line: Line, usage: Record | None = None) -> int:
    """A capture shows no single call, so one stands for a whole turn. Its prompt is no context's size."""
    counts = _counts(usage or {})
    call = {"name": line.carry.turn, "counts": counts, "other_pass_tokens": counts[0]}
    ending = {"web_searches": line.carry.web_searches, "has_impossible_count": _has_impossible_count(usage or {})}
    _add_line(line, call | ending | {"stop_reason": "end_turn" if usage else None})
    return key_of(line.carry.turn)


def mark_compaction(line: Line) -> None:
    """Only the compaction that follows a call tells what the call was for."""
    last, response_id = line.carry.last_call, as_text(line.payload.get("compaction_response_id"))
    if last and response_id and last["response_id"] == response_id:
        if line.carry.turn_start and line.carry.calls_ended == 1 and not line.identity.is_subagent:
            line.carry.early_compaction = last  # Its turn's prompt may still come, and the call belongs to that.
        else:
            _add_line(line, last, "compaction")


def add_early_compaction(line: Line) -> None:
    """Call this once the turn has its prompt or command, or has ended without one."""
    if call := line.carry.early_compaction:
        _add_line(line, call, "compaction")
        line.carry.early_compaction = None


def add_synthetic_line(line: Line, name: str) -> int:
    """A message that the client wrote as the model. No call was made for it."""
    _add_line(line, {"name": name, "counts": _NO_USAGE, "stop_reason": "end_turn"}, "synthetic")
    return key_of(name)


def _add_starting_total(line: Line, counts: list[int]) -> None:
    """A fork's running total starts from its parent's. Saved output of the fork reports it without saying so."""
    carry = line.carry
    is_fork = bool(carry.ancestors) or carry.has_history_elsewhere
    if carry.has_starting_total or not is_fork or line.identity.is_subagent or carry.is_turn_inherited:
        return
    if carry.total and (carry.is_call_open or counts in carry.unmatched_usage):
        carry.has_starting_total = True
        prompt, read, written, output = (max(now - added, 0) for now, added in zip(carry.total, counts, strict=True))
        cache = {"cache_read_tokens": read, "cache_write_tokens": written}
        line.add_note(
            "starting_total", None, input_tokens=max(prompt - read - written, 0), output_tokens=output, **cache
        )


def _is_inherited(carry: Carry, counts: list[int]) -> bool:
    """A thread that goes on from another file starts with that file's last count, before any response of its own."""
    is_in_own_turn = bool(carry.ancestors) and carry.is_turn_inherited is False
    return not carry.is_call_open and (carry.has_history_elsewhere or (is_in_own_turn and carry.total != counts))


def _end_call(line: Line, usage: Record, response_id: str | None, *, is_recorded: bool) -> None:
    carry = line.carry
    carry.last_call = {
        "name": _next_name(carry),
        "response_id": response_id,
        "counts": _counts(usage),
        "has_impossible_count": _has_impossible_count(usage),
        "web_searches": carry.web_searches,
        "stop_reason": "tool_use" if carry.has_called_tool else "end_turn",
        "is_recorded": is_recorded,
        # The oldest clients write the usage first.
        "awaits_content": not (carry.is_call_open or carry.turn_id),
    }
    _add_line(line, carry.last_call)
    carry.calls_ended, carry.web_searches = carry.calls_ended + 1, 0
    carry.is_call_open = carry.has_called_tool = False


def _next_name(carry: Carry) -> str:
    return f"{carry.turn}/{carry.calls_ended + 1}"


def _counts(usage: Record) -> list[int]:
    return [as_count(usage.get(name)) for name in _COUNTS]


def _has_impossible_count(usage: Record) -> bool:
    return any(usage.get(name) is not None and as_number(usage[name]) is None for name in _COUNTS)


def _add_line(line: Line, call: Record, call_type: str = "response") -> None:
    carry = line.carry
    prompt, read, written, output = call["counts"]
    priced_as, is_fast, region = model_named(carry.model)
    if priced_as and carry.tier not in (*_STANDARD_TIERS, *_FAST_TIERS):
        priced_as = f"{priced_as}:{carry.tier}"
    # Siblings can both number a turn 2. The rule for reused ids tells such calls apart, if they have no request id.
    is_unique = carry.turn == carry.turn_id
    line.rows.calls.append(
        CallLine(
            *line.where,
            call_key=key_of(call["name"]),
            call_index=0,
            call_type=call_type,
            step_offset=carry.step_offset,
            message_id=call["name"],
            request_id=call.get("response_id") if is_unique else None,
            request_ref=None,
            git_branch=carry.branch,
            version=carry.version,
            content_shape="list",
            stop_reason=call.get("stop_reason"),
            cache_miss_reason=None,
            model=carry.model,
            canonical_model=priced_as,
            is_fast=is_fast or carry.tier in _FAST_TIERS,
            region=region,
            input_tokens=max(prompt - read - written, 0),
            output_tokens=output,
            cache_read_tokens=read,
            cache_write_5m_tokens=written,
            cache_write_1h_tokens=0,
            web_searches=call.get("web_searches", 0),
            effort=carry.effort,
            has_impossible_count=call.get("has_impossible_count", False),
            other_pass_tokens=call.get("other_pass_tokens", 0),
        )
    )
