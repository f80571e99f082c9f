"""A conversation as text or Markdown."""

import re
from collections.abc import Iterable, Iterator
from textwrap import indent
from typing import TYPE_CHECKING

import orjson

from ccetl.cli.output.cells import minute
from ccetl.cli.output.layout import one_line, screen_width, start_of
from ccetl.cli.output.terminal import inert
from ccetl.cli.output.values import as_fenced, as_markdown
from ccetl.formats.fields import as_json

if TYPE_CHECKING:
    from ccetl.answers.recall.conversation import Entry

_MARKDOWN_LINE = 160


def transcript_lines(
    entries: Iterable[tuple[int, "Entry"]], client: str, *, is_markdown: bool, is_full: bool, position: int | None
) -> Iterator[str]:
    model = client.partition("-")[0].title()
    speakers = {"prompt": "User", "answer": model, "agent_prompt": "Caller", "agent_message": "Another agent"}
    speakers |= {"plan": f"{model}'s plan", "thinking": f"{model}'s thinking"}
    step, width = "> " if is_markdown else "│ ", screen_width()
    last_depth, was_brief = 0, False
    for depth, entry in entries:
        margin, is_hit = step * depth, position is not None and entry.position == position
        is_whole = entry.kind in (*speakers, "tool_result") or ((is_full or is_hit) and entry.position is not None)
        is_brief = not is_whole and entry.kind != "subagent"
        if not (is_brief and was_brief and depth == last_depth):
            yield (step * min(depth - (entry.kind == "subagent"), last_depth)).rstrip()
        if is_whole:
            text = _whole(entry, speakers.get(entry.kind), "  <--" * is_hit, is_markdown=is_markdown)
        elif is_brief:
            brief = _brief(entry, _MARKDOWN_LINE if is_markdown else width - len(margin) - 2)
            text = f"- {as_markdown(brief) if is_markdown else brief}"
        else:
            opening = one_line(f"Subagent {entry.agent_id}" + (f" ({entry.text})" if entry.text else ""))
            text = f"## {as_markdown(opening)}" if is_markdown else opening
        yield from (margin + line if line else margin.rstrip() for line in text.split("\n"))
        last_depth, was_brief = depth, is_brief


def _whole(entry: "Entry", speaker: str | None, mark: str, *, is_markdown: bool) -> str:
    labels = {"tool_call": _tool(entry), "tool_result": f"Result of {_tool(entry)}"}
    label = one_line(labels.get(entry.kind) or (speaker or entry.kind.replace("_", " ").capitalize()) + _outcome(entry))
    body = inert(_input(entry) if entry.kind == "tool_call" else entry.text or "").strip("\n")
    if is_markdown:
        return f"**{as_markdown(label) if entry.tool_name else label}**, {minute(entry.ts)}{mark}\n\n{as_fenced(body)}"
    return f"{label}, {minute(entry.ts)}{mark}\n{indent(body, '  ')}".rstrip("\n")


def _input(call: "Entry") -> str:
    """Texts are shown as they are, and not as JSON would quote them."""
    if call.diff is not None:
        return f"{call.text}\n{call.diff}"
    arguments = orjson.loads(call.input or "{}")
    if not isinstance(arguments, dict):
        return call.input or ""
    lines = []
    for name, value in arguments.items():
        text = value if isinstance(value, str) else as_json(value).decode()
        lines.append(f"{name}:\n{indent(text, '  ')}" if "\n" in text else f"{name}: {text}")
    return "\n".join(lines)


def _brief(entry: "Entry", width: int) -> str:
    if entry.kind == "tool_call":
        return start_of(f"{_tool(entry)}: {entry.text}", width)
    if entry.kind == "gap":
        return f"({entry.text})"
    untagged = re.sub(r"</?[a-z-]+>", " ", entry.text or "")  # The client's own wrappers.
    return start_of(f"({entry.kind.replace('_', ' ')}) {untagged}", width)


def _tool(entry: "Entry") -> str:
    return f"{entry.tool_name or 'a tool'}{_outcome(entry)}"


def _outcome(entry: "Entry") -> str:
    return "" if entry.outcome in (None, "ok") else f" [{entry.outcome}]".replace("_", " ")
