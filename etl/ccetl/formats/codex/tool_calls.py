"""Tool calls and their results."""

import re
from urllib.parse import unquote

from ccetl.formats.codex import agents, calls, messages, patches
from ccetl.formats.codex.line import Line
from ccetl.formats.codex.tools import Answer, commands_in_script, read_output, tool_of, unescaped
from ccetl.formats.fields import Record, as_count, as_json, as_record, as_text, record_in, text_of
from ccetl.formats.file_states import absolute
from ccetl.formats.git.commands import plan_of
from ccetl.formats.git.output import git_notes
from ccetl.formats.recent import remember
from ccetl.formats.rows import ToolResult, ToolUse, key_of

_SCRIPTED = "exec-"  # How the id starts of a call that a script made, which has no items of its own.
_MOST_SCRIPTS = 8
_OUTCOMES = {"failed": "error", "declined": "denied"}


def add_call(line: Line) -> None:
    item = line.payload
    # Calls that are no function's are named by their type.
    name = as_text(item.get("name")) or item["type"].removesuffix("_call")
    given = item.get("arguments") or item.get("action")
    arguments = as_record(given) or record_in(as_text(given) or "")
    if not arguments and (text := as_text(item.get("input") or given)):
        arguments = {"input": text}
    is_hosted = item["type"] in ("web_search_call", "image_generation_call")  # The API runs these within the response.
    call_id = as_text(item.get("call_id") or item.get("id")) or line.name_in_turn(name, as_json(arguments).decode())
    call_key = calls.key_of_response(line, calls_tool=not is_hosted)
    _add_use(line, call_key, call_id, name, as_text(item.get("namespace")), arguments)
    if is_hosted:
        line.carry.web_searches += name == "web_search" and arguments.get("type") == "search"
        _add_result(line, 1, call_id, Answer("", "error" if item.get("status") == "failed" else "ok"), 0)


def add_output(line: Line) -> None:
    item = line.payload
    given = item.get("output")
    output = text_of(as_record(given).get("content") or given)
    answer = read_output(output)
    if as_record(given).get("success") is False and answer.outcome == "ok":
        answer = answer._replace(outcome="error")
    call_id = as_text(item.get("call_id")) or line.name_in_turn("output", output)
    key = _add_result(line, 0, call_id, answer, len(output))
    messages.add_user_line(line, key, "tool_result", is_blank=not output, name=None, title=None)


def add_ending(line: Line, ending: Record) -> None:
    """The client's own account of a command, patch or MCP call, which comes before the model is answered."""
    call_id = _id_of(ending)
    if call_id in line.carry.open_tools:
        _follow_ending(line, ending)
    elif (call_id.startswith(_SCRIPTED) or _is_search(ending)) and not line.carry.is_reviewing:
        _add_scripted_call(line, ending)


def _add_scripted_call(line: Line, ending: Record) -> None:
    """It is logged when it ends, which for a slow command can be after later scripts, or even in a later turn."""
    carry, ended_at = line.carry, line.where[3]
    started_ms, completed_ms = (_as_unix_ms(line.payload.get(name)) for name in ("started_at_ms", "completed_at_ms"))
    taken_ms = max(completed_ms - started_ms, 0) if started_ms and completed_ms else None
    started_at = ended_at if ended_at is None or taken_ms is None else max(ended_at - taken_ms * 1000, 0)
    earlier = [script for script in carry.scripts if started_at is not None and script[0] <= started_at]
    call_key, step_offset = earlier[-1][1:] if earlier else (calls.key_of_latest(line), carry.step_offset)
    add_whole_call(line, call_key, ending, *call_in(ending))
    if "command" in ending:  # This client logs a script's commands, which show more than the script's source does.
        for call in carry.open_tools.values():
            if call["action"] == "script":
                call.pop("git_plan", None)
    use, result = line.rows.tool_uses[-1], line.rows.tool_results[-1]
    if taken_ms is None:  # Older clients log only how long it ran.
        started_at = result.run_ts or started_at
    line.rows.tool_uses[-1] = use._replace(ts=started_at, step_offset=step_offset, is_scripted=True)
    if taken_ms and (result.run_ms is not None or result.outcome == "denied"):
        for script in (call for call in carry.open_tools.values() if call["action"] == "script"):
            script["waited_ms"] += max(taken_ms - (result.run_ms or 0), 0)


def add_whole_call(
    line: Line, call_key: int | None, ending: Record, name: str, namespace: str | None, given: Record
) -> None:
    """A call of which only that account is logged: one that a script made, or one in a capture."""
    _add_use(line, call_key, _id_of(ending), name, namespace, given)
    _follow_ending(line, ending)
    printed = ending.get("aggregated_output") or ending.get("stdout") or ending.get("stderr")
    text = text_of(printed or _answer_in(ending).get("content") or as_record(ending.get("error")).get("message"))
    # The model sees only what a script passes on, which is the script's own result.
    _add_result(line, 1, _id_of(ending), Answer(text, "ok"), len(text) if line.carry.is_capture else 0)


def call_in(ending: Record) -> tuple[str, str | None, Record]:
    """The tool, its namespace and its arguments."""
    if "command" in ending:
        return "exec_command", None, {"command": ending["command"]} | _folder_of(ending)
    if _is_search(ending):
        return "run", "web", {"query": ending.get("query")}
    if "changes" in ending:
        return "apply_patch", None, {"path": min(patches.by_path(ending["changes"]), default=None)}
    call = as_record(ending.get("invocation")) or ending
    return as_text(call.get("tool")) or "", f"mcp__{as_text(call.get('server'))}", as_record(call.get("arguments"))


def _follow_ending(line: Line, ending: Record) -> None:
    if call := line.carry.open_tools.get(_id_of(ending)):
        has_failed = ending.get("exit_code") or ending.get("success") is False or _answer_in(ending).get("isError")
        outcome = "error" if has_failed or "Err" in as_record(ending.get("result")) else "ok"
        call["outcome"] = _OUTCOMES.get(as_text(ending.get("status")) or "", outcome)
        call["changes"] = patches.changes_made(ending.get("changes"), line.where[1]) or call["changes"]
        call["searches"] = int(_is_search(ending) and as_record(ending.get("action")).get("type") in (None, "search"))
        if taken := as_record(ending.get("duration")):
            call["run"] = line.where[3], as_count(taken.get("secs")) * 1000 + as_count(taken.get("nanos")) // 1_000_000


def _folder_of(ending: Record) -> Record:
    """Newer clients give it as a URL."""
    folder = as_text(ending.get("cwd")) or ""
    if folder.startswith("file://"):
        folder = re.sub(r"^/(?=[A-Za-z]:)", "", unquote(folder.removeprefix("file://")))
    return {"workdir": folder} if folder else {}


def _is_search(ending: Record) -> bool:
    return ending.get("kind") == "web.search"


def _as_unix_ms(value: object) -> int | None:
    return value if type(value) is int and 0 < value < 2**47 else None


def _id_of(ending: Record) -> str:
    return as_text(ending.get("call_id") or ending.get("id")) or ""


def _answer_in(ending: Record) -> Record:
    result = as_record(ending.get("result"))
    return as_record(result.get("Ok")) or result


def _add_use(line: Line, call_key: int | None, call_id: str, name: str, namespace: str | None, given: Record) -> None:
    carry = line.carry
    tool, changes = tool_of(name, namespace, given, carry.cwd), []
    folder = absolute(workdir, carry.cwd) if (workdir := as_text(given.get("workdir"))) else carry.cwd
    may_patch = tool.kind == "edit" or tool.action == "run"
    if may_patch and (changes := patches.changes_asked(patches.patch_in(given), folder, line.where[1])):
        action = "write" if changes[0]["is_new"] else "edit"
        tool = tool._replace(kind="edit", action=action, target=changes[0]["path"])
    arguments = as_json(given)
    key = _key_of(line, f"{call_id} {arguments!r}" if carry.is_capture else call_id)  # Each run numbers its own.
    # A capture does not show which agent a call started, or what became of it.
    is_about_agent = tool.kind == "agent" and not carry.is_capture
    call: Record = {"key": key, "is_about_agent": is_about_agent, "action": tool.action, "changes": changes}
    if tool.kind == "shell" and (not tool.action or "git" in (tool.target or "")):  # The first kind polls a command.
        is_powershell = tool.action == "run_powershell"
        call["git_plan"] = plan_of(tool.target or "", folder, is_powershell=is_powershell) if tool.action else None
    elif tool.action == "script" and "git " in (source := as_text(given.get("input")) or ""):
        call["git_plan"] = plan_of(commands_in_script(source), folder)
    if tool.action == "script" and call_key is not None and (ts := line.where[3]) is not None:
        carry.scripts = [*carry.scripts[-_MOST_SCRIPTS:], [ts, call_key, carry.step_offset]]
    remember(carry.open_tools, call_id, call | {"ts": line.where[3], "waited_ms": 0})
    names = call_id, tool.name, tool.mcp_server, tool.mcp_tool
    purpose = tool.kind, tool.action, tool.target
    line.rows.tool_uses.append(
        ToolUse(*line.where, 0, call_key, key, carry.step_offset, *names, arguments, *purpose, len(arguments))
    )
    if is_about_agent:
        agents.add_call(line, call_id, tool.action, given)


def _add_result(line: Line, number: int, call_id: str, answer: Answer, chars: int) -> int:
    call = line.carry.open_tools.pop(call_id, None) or {"key": _key_of(line, call_id)}
    outcome = call.get("outcome", answer.outcome) if answer.outcome in ("ok", "error") else answer.outcome
    denied_by, approver = answer.denied_by, line.carry.approver
    if call.get("outcome") == "denied":  # When a person declines, the model is only told that the call was aborted.
        outcome, denied_by = "denied", denied_by or approver or "person"
    ended_at, run_ms = call.get("run") or (line.where[3], answer.run_ms)
    if call.get("waited_ms") and ended_at is not None and call["ts"] is not None:
        run_ms = max((ended_at - call["ts"]) // 1000 - call["waited_ms"], 0)  # A script, less its commands' waits.
    run_ts = None if ended_at is None or run_ms is None else max(ended_at - run_ms * 1000, 0)
    # Codex does not log whether it asked, only whom it would have asked.
    was_asked = None if approver in (None, "person") else False
    result = ToolResult(*line.where, number, call["key"], call_id, outcome, chars, answer.text, call.get("searches", 0))
    line.rows.tool_results.append(
        result._replace(denied_by=denied_by, run_ts=run_ts, run_ms=run_ms, was_person_asked=was_asked)
    )
    if outcome == "ok":
        for index, change in enumerate(call.get("changes", ())):
            line.add_note("file_change", str(call["key"]), index, tool_use_id=call_id, **change)
    if "git_plan" in call:
        # A script can succeed though its command failed, and often passes the command's output on as JSON.
        shown = ("unknown", unescaped(answer.text)) if call["action"] == "script" else (outcome, answer.text)
        for index, (kind, detail) in enumerate(git_notes(call["git_plan"], *shown)):
            line.add_note(kind, str(call["key"]), index, tool_use_id=call_id, **detail)
    if call.get("is_about_agent"):
        agents.add_result(line, call_id, call["action"], answer.text)
    return int(call["key"])


def _key_of(line: Line, call_id: str) -> int:
    """Local models number their calls afresh in every turn."""
    return key_of(f"{line.carry.turn} {call_id}")
