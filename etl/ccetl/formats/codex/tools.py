"""What Codex's tools do, in words that hold for every client, and how their answers show what came of a call."""

import re
import shlex
from contextlib import suppress
from typing import NamedTuple

from ccetl.formats.fields import Record, as_number, as_record, as_text, as_texts, record_in

_TOOLS = {
    ("shell", "run"): ("exec_command", "shell", "shell_command", "local_shell", "container.exec", "unified_exec"),
    ("shell", None): ("write_stdin",),
    ("read", "read"): ("read_file", "view_image"),
    ("edit", "edit"): ("apply_patch",),
    ("search", None): ("grep_files", "list_dir"),
    ("web", None): ("web.run",),
    ("web", "hosted"): ("web_search",),
    ("other", "hosted"): ("image_generation",),
    ("other", "ask"): ("request_user_input", "request_permissions"),
    ("agent", "spawn"): ("spawn_agent",),
    ("agent", "message"): ("send_input", "send_message", "followup_task"),
    ("agent", None): ("wait_agent", "close_agent", "resume_agent", "interrupt_agent", "list_agents"),
    ("other", "script"): ("exec",),
    ("other", "load_tools"): ("tool_search",),
}
_PURPOSES = {name: purpose for purpose, names in _TOOLS.items() for name in names}
_TARGETS = ("file_path", "path", "dir_path", "pattern", "url", "query", "task_name", "message")
_POWERSHELL = re.compile(r"(?:^|[/\\])(?:powershell|pwsh)(?:\.exe)?$", re.IGNORECASE)
_SCRIPT_FLAGS = ("-c", "-lc", "-command")
_SHELL_CALL = re.compile(r"\S*sh -lc .{1,100000}", re.DOTALL)  # `shlex` takes quadratic time over a long word.
_SCRIPTED_COMMAND = re.compile(r"""\b(?:cmd|command)["']?\s*:\s*((["'`])(?:\\.|(?!\2)[^\\])*+\2)""", re.DOTALL)
_ESCAPE = re.compile(r"""\\([nrt"'`$\\])""")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
_WINDOWS_PATH = re.compile(r"[A-Za-z]:[/\\]")

_HEAD_CHARS = 20_000  # Some clients repeat the whole command before the exit code.
_EXIT_CODE = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d+)$", re.MULTILINE)
_INTERRUPTED = re.compile(r"(?:Wall time: .*\n)?aborted(?: by user|$)")
_DENIED = re.compile(
    r"""(?: (?:exec\ command|patch)\ rejected | rejected\ by\ user | user\ (?:rejected|cancelled)\ MCP
          | (?:Command|Tool\ call)\ blocked\ by | (?:\w+\ failed.{0,2000}?)?Rejected\( )""",
    re.VERBOSE | re.DOTALL,
)
_DENIERS = {
    "hook": re.compile(r"blocked by \w+ hook"),
    "classifier": re.compile(r"unacceptable risk"),
    "person": re.compile(r"rejected by (?:the )?user(?! approval settings)|user (?:rejected|cancelled)"),
    "rule": re.compile(r"policy|approval settings|\brule"),
}
_WALL_TIME = re.compile(r"^Wall time: ([\d.]+) seconds$", re.MULTILINE)
_FAILED = re.compile(
    r"(?:\w+(?: verification)? failed|failed to|unsupported (?:custom tool )?call|execution error|err:)"
)


class Tool(NamedTuple):
    name: str | None
    mcp_server: str | None
    mcp_tool: str | None
    kind: str
    action: str | None
    target: str | None


class Answer(NamedTuple):
    text: str
    outcome: str
    run_ms: int | None = None
    denied_by: str | None = None


def tool_of(name: str | None, namespace: str | None, arguments: Record, cwd: str | None) -> Tool:
    target = next(filter(None, (as_text(arguments.get(key)) for key in _TARGETS)), None)
    if namespace and namespace.startswith("mcp__"):
        name = f"{namespace.removesuffix('__')}__{name}"
    elif namespace == "web":
        name = f"web.{name}"
    if name and "__" in name:
        server, _, tool = name.removeprefix("mcp__").partition("__")
        return Tool(name, server, tool, "mcp", None, target)
    kind, action = _PURPOSES.get(name or "", ("other", None))
    if action == "run":
        action, target = _command(arguments, cwd)
    elif name == "wait" and "ids" in arguments:  # With other arguments it waits for a script.
        kind = "agent"
    return Tool(name, None, None, kind, action, target)


def commands_in_script(source: str) -> str:
    """The shell commands that an `exec` script spells out, as one shell script."""
    literals = (found[1] for found in _SCRIPTED_COMMAND.finditer(source))
    return "\n".join(unescaped(literal[1:-1]) for literal in literals)


def unescaped(text: str) -> str:
    """A JavaScript or JSON string's text."""
    return _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1]), text)


def read_output(output: str) -> Answer:
    """Codex logs no flag for failure, so the text has to tell."""
    if output.startswith('{"output"'):
        wrapped = record_in(output)
        if type(wrapped.get("output")) is str:
            facts = as_record(wrapped.get("metadata"))
            outcome = "error" if facts.get("exit_code") else "ok"
            return Answer(wrapped["output"], outcome, _as_milliseconds(facts.get("duration_seconds")))
    head, has_body, _ = output[:_HEAD_CHARS].partition("\nOutput:")
    wall_time = _WALL_TIME.search(head)
    run_ms = _as_milliseconds(wall_time and wall_time[1])
    if exit_code := _EXIT_CODE.search(head):
        # The heading holds ids and times, which would make every error look different.
        printed = output[len(head + has_body) :].removeprefix("\n") if has_body else output
        if exit_code[1] == "0":
            return Answer(printed, "ok", run_ms)
        return Answer(f"Exit code {exit_code[1]}\n{printed}", "error", run_ms)
    if _INTERRUPTED.match(head):
        return Answer(output, "interrupted", run_ms)
    if not has_body and _DENIED.match(head):
        return Answer(output, "denied", None, next((who for who, sign in _DENIERS.items() if sign.search(head)), None))
    return Answer(output, "error" if _FAILED.match(head) else "ok", run_ms)


def _as_milliseconds(value: object) -> int | None:
    seconds = as_number(value)
    return None if seconds is None else round(seconds * 1000)


def _shell_call_in(command: str) -> list[str]:
    """A capture joins the shell, its flag and its script into one text."""
    with suppress(ValueError):
        return shlex.split(command) if _SHELL_CALL.fullmatch(command) else []
    return []


def _command(arguments: Record, cwd: str | None) -> tuple[str, str | None]:
    """The action, and the script without the shell that was asked to run it."""
    command = arguments.get("cmd") or arguments.get("command")
    if words := as_texts(command) or _shell_call_in(as_text(arguments.get("command")) or ""):
        is_script = (
            len(words) > 2
            and words[-2].lower() in _SCRIPT_FLAGS
            and words[0].removesuffix(".exe").endswith(("sh", "shell"))
        )
        shell, script = (words[0], words[-1]) if is_script else ("", shlex.join(words))
    else:
        usual_shell = "powershell" if _WINDOWS_PATH.match(cwd or "") else ""
        shell, script = as_text(arguments.get("shell")) or usual_shell, as_text(command) or ""
    return "run_powershell" if _POWERSHELL.search(shell) else "run", script or None
