"""What the client puts into a thread's context, or takes out. Only names and sizes are kept: `events` has the text."""

import re
from itertools import pairwise

from ccetl.formats.claude_code.line import Line
from ccetl.formats.claude_code.tools import server_named, tool_named
from ccetl.formats.fields import Record, as_json, as_record, as_records, as_text, as_texts

# A plugin's skill has a colon in its name, and a description can run over several lines or be left out.
_SKILL_ENTRY = re.compile(r"^- (?:([^\s:]+(?::[^\s:]+)*)(?::\s|:?$)|([^\n:]{1,64}): )", re.MULTILINE)
_HOOKS_WITH_OUTPUT_IN_CONTEXT = ("SessionStart", "UserPromptSubmit")


def add_attachment(line: Line, attachment: Record, subtype: str) -> None:
    change = "list" if attachment.get("isInitial") is True else "add"
    match subtype:
        case "skill_listing":
            _add(line, "add" if attachment.get("isInitial") is False else "list", "listing", _skills(attachment))
        case "agent_listing_delta":
            added = _with_sizes(attachment.get("addedTypes"), attachment.get("addedLines"))
            _add(line, change, "listing", [_item("agent", name, chars) for name, chars in added])
            _add(line, "remove", "listing", [_item("agent", name) for name in as_texts(attachment.get("removedTypes"))])
        case "mcp_instructions_delta":
            added = _with_sizes(attachment.get("addedNames"), attachment.get("addedBlocks"))
            _add(line, change, "instructions", [_server(label, chars) for label, chars in added])
            _add(line, "remove", "instructions", [_server(label) for label in as_texts(attachment.get("removedNames"))])
        case "deferred_tools_delta":
            _add(
                line,
                change,
                "tool_name",
                [tool_item(name, len(name)) for name in as_texts(attachment.get("addedNames"))],
            )
            _add(line, "remove", "tool_name", [tool_item(name) for name in as_texts(attachment.get("removedNames"))])
        case "deferred_tools_record":
            sizes = [(as_text(tool.get("name")), len(as_json(tool))) for tool in as_records(attachment.get("entries"))]
            _add(line, change, "tool_definition", [tool_item(name, chars) for name, chars in sizes if name])
        case "invoked_skills":
            skills = as_records(attachment.get("skills"))
            _add(line, change, "content", [_content("skill", it.get("name"), it.get("content")) for it in skills])
        case "nested_memory":
            text = as_record(attachment.get("content")).get("content")
            _add(line, change, "content", [_content("memory", attachment.get("path"), text)])
        case "instructions":
            files = as_records(attachment.get("files"))
            _add(line, change, "content", [_content("memory", it.get("path"), it.get("content")) for it in files])
        case "hook_additional_context" | "hook_success":
            is_in_context = subtype != "hook_success" or attachment.get("hookEvent") in _HOOKS_WITH_OUTPUT_IN_CONTEXT
            if is_in_context and (text := attachment.get("content")):
                _add(line, change, "content", [_content("hook", attachment.get("hookName"), text)])


def add_loaded_tools(line: Line, number: int, result_blocks: list[Record]) -> None:
    """A `ToolSearch` result only refers to tools. The API puts their definitions in, so their size is not logged."""
    names = [as_text(block.get("tool_name")) for block in result_blocks if block.get("type") == "tool_reference"]
    _add(line, "add", "tool_definition", [tool_item(name) for name in names if name], number)


def _skills(listing: Record) -> list[Record]:
    content, names = as_text(listing.get("content")) or "", as_texts(listing.get("names"))
    entries = [(entry[1] or entry[2], entry.start()) for entry in _SKILL_ENTRY.finditer(content)]
    if listed := set(names):
        entries = [(name, start) for name, start in entries if name in listed]
    sizes = {name: end - start for (name, start), (_, end) in pairwise([*entries, ("", len(content))])}
    return [_item("skill", name, sizes.get(name)) for name in names or sizes]


def _with_sizes(names: object, texts: object) -> list[tuple[str, int | None]]:
    sizes = [len(text) for text in as_texts(texts)]
    return [(name, sizes[index] if index < len(sizes) else None) for index, name in enumerate(as_texts(names))]


def _item(kind: str, name: str | None, chars: int | None = None) -> Record:
    return {"kind": kind, "name": name, "chars": chars}


def _content(kind: str, name: object, text: object) -> Record:
    return _item(kind, as_text(name), len(as_text(text) or "\n".join(as_texts(text))))


def _server(label: str, chars: int | None = None) -> Record:
    return _item("mcp_server", server_named(label), chars) | {"label": label}


def tool_item(name: str, chars: int | None = None) -> Record:
    tool = tool_named(name)
    if tool.mcp_server is None:
        return _item("tool", name, chars)
    return _item("mcp_server", tool.mcp_server, chars) | {"tool": tool.mcp_tool}


def _add(line: Line, change: str, part: str, items: list[Record], number: int = 0) -> None:
    if items:
        line.add_note("context", number + (change == "remove"), change=change, part=part, items=items)
