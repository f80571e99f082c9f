"""What the client's tools do, in words that hold for every client."""

import re
from functools import lru_cache
from typing import NamedTuple

from ccetl.formats.fields import Record, as_json

_TOOLS = {
    ("shell", "run"): ("Bash",),
    ("shell", "run_powershell"): ("PowerShell",),
    ("shell", None): ("BashOutput", "KillBash", "KillShell"),
    ("read", "read"): ("Read", "NotebookRead"),
    ("edit", "edit"): ("Edit", "MultiEdit", "NotebookEdit"),
    ("edit", "write"): ("Write",),
    ("search", None): ("Grep", "Glob", "LS"),
    ("web", None): ("WebFetch", "WebSearch"),
    ("agent", "spawn"): ("Task", "Agent", "Workflow"),
    ("agent", "message"): ("SendMessage", "SubagentHandback"),
    ("agent", None): ("TaskOutput", "TaskStop"),
    ("other", "skill"): ("Skill", "SlashCommand"),
    ("other", "load_tools"): ("ToolSearch",),
    ("other", "ask"): ("AskUserQuestion", "EnterPlanMode"),
    ("other", "plan"): ("ExitPlanMode",),
}
_PURPOSES = {name: purpose for purpose, names in _TOOLS.items() for name in names}
_USUAL_TARGETS = ("file_path", "notebook_path", "command", "pattern", "url", "query", "description")
_TARGETS = {"run": ("command",), "skill": ("skill", "command"), "message": ("message",)}


class Tool(NamedTuple):
    mcp_server: str | None
    mcp_tool: str | None
    kind: str
    action: str | None


@lru_cache(maxsize=1024)
def tool_named(name: str | None) -> Tool:
    match (name or "").split("__", 2):
        case ["mcp", server, tool]:
            return Tool(server, tool, "mcp", None)
        case _:
            return Tool(None, None, *_PURPOSES.get(name or "", ("other", None)))


def hosted_tool(name: str | None, server: str | None) -> Tool:
    """One that the API runs within a response, such as the advisor."""
    if server:
        return Tool(server_named(server), name, "mcp", "hosted")
    return Tool(None, None, "web" if name in ("web_search", "web_fetch") else "other", "hosted")


@lru_cache(maxsize=1024)
def server_named(label: str) -> str:
    """An MCP server as its tools' names spell it: `plugin:crm:sales` is `plugin_crm_sales`."""
    name = re.sub(r"[^A-Za-z0-9_-]", "_", label)
    return re.sub("_+", "_", name).strip("_") if label.startswith("claude.ai ") else name


def target_of(tool: Tool, arguments: Record) -> str | None:
    """The argument that says most about a call."""
    for name in _TARGETS.get(tool.action or "", _USUAL_TARGETS):
        if (value := arguments.get(name)) is not None:
            return value if type(value) is str else as_json(value).decode()
    return None
