"""What came of a tool call, who refused it, and how long the tool itself ran."""

import re

from ccetl.formats.claude_code.line import Line
from ccetl.formats.fields import Record, as_number, as_record, as_records, as_text, as_whole
from ccetl.formats.recent import remember

_INTERRUPTED = (
    *("[Request interrupted by user", "[Tool call not completed", "[Tool call skipped", "Interrupted by user"),
    # The client gave it up because a call beside it failed.
    *("<tool_use_error>Sibling tool call errored", "<tool_use_error>Cancelled: parallel tool call"),
)
_DECLINED = ("The user doesn't want to", "The user doesn\u2019t want to")
# Before `toolDenialKind`, a refusal is an error with such a text. Where no one could be asked, the rules decided.
_REFUSED = re.compile(
    r"""(?:<tool_use_error>)?
    (?: (?P<person> The\ user\ doesn.t\ want\ to | User\ (?:chose\ to\ stay\ in\ plan\ mode|rejected) )
      | (?P<hook> PreToolUse:\S+\ hook | Hook\ PreToolUse:\S+\ denied )
      | (?P<classifier> Permission\ for\ this\ action\ .{0,60}classifier )
      | (?P<rule> Claude\ requested\ permissions\ to
          | Permission\ to\ (?:use|read)\ .*\ denied
          | This\ (?:Bash\ )?command\ .*requires?\ approval
          | \w+\ (?:in|to)\ '.*'\ was\ blocked\.\ For\ security )
      | Permission\ for\ this\ .*\ denied )""",
    re.VERBOSE | re.DOTALL,
)
_DENIERS = {"user": "person", "permission": "rule", "config": "rule", "automode": "classifier"}
_DENIERS |= {name: name for name in ("rule", "hook", "classifier")}


def outcome_of(record: Record, block: Record, text: str, details: Record) -> tuple[str, str | None]:
    """The outcome, and who denied the call."""
    ended, denial, decision = (
        record.get("toolCallEnded"),
        record.get("toolDenialKind"),
        record.get("permissionDecision"),
    )
    if "tool_result_meta" in record:  # A capture's form of the same fields.
        for meta in as_records(record["tool_result_meta"]):
            if meta.get("id") == block.get("tool_use_id"):
                ended = "stopped_" if meta.get("stop_kind") else meta.get("call_ended")
                denial, decision = meta.get("non_execution_kind"), meta.get("permission_decision")
    if (type(ended) is str and ended.startswith("stopped_")) or denial in ("interrupted", "cancelled"):
        return "interrupted", None
    may_have_failed = block.get("is_error") is not False  # Or else the text is the tool's own output.
    if denial or (may_have_failed and text.startswith(_DECLINED)):
        return "denied", _denier(text, denial, as_record(decision))
    if (may_have_failed and text.startswith(_INTERRUPTED)) or details.get("interrupted") is True:
        return "interrupted", None
    if block.get("is_error") is not True:
        return "ok", None
    return ("denied", _denier(text, None, as_record(decision))) if _REFUSED.match(text, 0, 2000) else ("error", None)


def follow_progress(line: Line, ticker: Record) -> None:
    """A command that runs for some seconds logs how long it has run, which tells when it was let start."""
    starts, tool_use_id = line.carry.tool_starts, as_text(line.record.get("parentToolUseID"))
    elapsed, ts = as_number(ticker.get("elapsedTimeSeconds")), line.where[3]
    if tool_use_id and tool_use_id not in starts and elapsed is not None and ts is not None:
        remember(starts, tool_use_id, max(ts - round(elapsed * 1e6), 0))


def follow_start(line: Line) -> None:
    """A `call-started` record is stamped once the call has its permission. It can come before the call's own line."""
    tool_use_id, ts = as_text(line.record.get("toolUseId")), line.where[3]
    if tool_use_id and ts is not None:
        remember(line.carry.tool_starts, tool_use_id, ts)


def was_person_asked(record: Record) -> bool | None:
    """None in the logs of older clients, which do not say who gave the permission."""
    source = as_text(as_record(record["permissionDecision"]).get("source")) if "permissionDecision" in record else None
    return source.startswith("user") if source else None


def run_of(line: Line, tool_use_id: str | None, details: Record) -> tuple[int | None, int | None]:
    """When the tool began to run, and for how many milliseconds, where the client says."""
    ts, started = line.where[3], line.carry.tool_starts.pop(tool_use_id or "", None)
    if "durationMs" in details or "totalDurationMs" in details:
        run_ms = as_whole(details.get("durationMs", details.get("totalDurationMs")))
    elif "durationSeconds" in details and (seconds := as_number(details["durationSeconds"])) is not None:
        run_ms = round(seconds * 1000)
    else:
        run_ms = (ts - started) // 1000 if started and ts and ts >= started else None
    return None if ts is None or run_ms is None else max(ts - run_ms * 1000, 0), run_ms


def _denier(text: str, denial: object, decision: Record) -> str | None:
    """The surest sign comes first: `toolDenialKind` blames a rule for a hook, and a person where none was asked."""
    source = as_text(decision.get("source")) if decision.get("decision") == "reject" else None
    worded = _REFUSED.match(text, 0, 2000)
    signs = (
        source if source != "config" else decision.get("reasonType", decision.get("reason_type")),
        worded and (worded.lastgroup or "").replace("person", "user"),
        denial,
        source,
    )
    first_words = (re.split("[-_]", as_text(sign) or "")[0] for sign in signs)
    return next((_DENIERS[word] for word in first_words if word in _DENIERS), None)
