"""A conversation as Markdown that reads as prose. Only code and tools' output are fenced."""

import re
from collections.abc import Iterable, Iterator

from markdown_it import MarkdownIt

from ccetl.answers.recall.conversation import Entry, Placed, arguments_in_words, without_wrappers
from ccetl.cli.output.cells import minute
from ccetl.cli.output.layout import one_line, start_of
from ccetl.cli.output.terminal import inert
from ccetl.cli.output.transcript import Voices, tool_in_words, turn_remarks
from ccetl.cli.output.values import as_fenced, as_markdown

_LINE = 160
_HEADINGS_ABOVE = 2
_END = "the-end-of-the-message"
# An escape or a code span, which stay as they are; or else the start of a tag or of an image.
_ACTIVE = re.compile(r"(\\.|(?<!`)(`+)(?!`).*?(?<!`)\2(?!`))|<(?=[A-Za-z/!?])|!\[", re.DOTALL)
_ESCAPED = {"<": r"\<", "![": r"!\["}
_SAFE_LINK = re.compile(r"https?:|mailto:|[^:]*(?:[/#?]|:\d+|$)", re.IGNORECASE)


class _Viewer(MarkdownIt):
    """Reads Markdown as the most trusting of viewers would."""

    def validateLink(self, url: str) -> bool:  # noqa: N802
        return True


_BLOCKS = MarkdownIt("js-default", {"html": False}).disable("inline")
_VIEWER = _Viewer("js-default", {"html": True})


def markdown_lines(entries: Iterable[Placed], voices: Voices) -> Iterator[str]:
    last_depth, was_a_list = 0, False
    for depth, entry in entries:
        margin = "> " * depth
        if entry.kind == "subagent":
            text = "## " + as_markdown(one_line(f"Subagent {entry.agent_id}" + f" ({entry.text})" * bool(entry.text)))
        else:
            text = _whole(entry, voices, margin) if voices.is_whole(entry) else _in_a_list(entry)
        is_a_list = text.startswith("- ") and "\n" not in text
        if not (is_a_list and was_a_list and depth == last_depth):
            yield ("> " * min(depth - (entry.kind == "subagent"), last_depth)).rstrip()
        yield _behind(margin, text)
        last_depth, was_a_list = depth, is_a_list


def _whole(entry: Entry, voices: Voices, margin: str) -> str:
    label = f"**{as_markdown(voices.label_of(entry))}**, {minute(entry.ts)}{as_markdown(turn_remarks(entry))}"
    text = inert(entry.text or "").strip("\n")
    if entry.kind == "tool_call":
        if entry.diff is not None:
            body = f"{_code(one_line(text))}\n\n{_fenced(inert(entry.diff).strip(), 'diff')}"
        else:
            body = (
                _fenced(text, "sh") if entry.tool_kind == "shell" else as_fenced(inert(arguments_in_words(entry.input)))
            )
    else:
        body = _prose(text, margin) if entry.kind in voices.speakers else as_fenced(text)
    return f"{label}{'  (the hit)' * voices.is_hit(entry)}\n\n{body}"


def _in_a_list(entry: Entry) -> str:
    """A shell command is given whole, so that it can be copied."""
    text = inert(entry.text or "").strip()
    if entry.kind == "gap":
        return f"- ({text})"
    if entry.kind != "tool_call":
        line = start_of(f"({entry.kind.replace('_', ' ')}) {without_wrappers(text)}", _LINE)
        return f"- {as_markdown(line + turn_remarks(entry))}"
    label = f"- {as_markdown(one_line(tool_in_words(entry)))}:"
    if entry.tool_kind != "shell":
        return f"{label} {_code(start_of(text, _LINE))}"
    return f"{label}\n\n{_fenced(text, 'sh')}" if "\n" in text else f"{label} {_code(text)}"


def _prose(text: str, margin: str) -> str:
    """The text with its tags and images escaped. If a viewer could still find one in it, it is fenced instead."""
    lines = text.split("\n")
    for block in _BLOCKS.parse(text):
        first, end = block.map or (0, 0)
        if block.type == "heading_open" and block.markup.startswith("#"):  # Below the transcript's own headings.
            lines[first] = lines[first].replace("#", "#" * (1 + min(_HEADINGS_ABOVE, 6 - len(block.markup))), 1)
        elif block.type == "inline" and end > first:
            escaped = _ACTIVE.sub(lambda found: found[1] or _ESCAPED[found[0]], "\n".join(lines[first:end]))
            lines[first:end] = escaped.split("\n")
    prose = "\n".join(lines)
    return prose if _is_inert(_behind(margin, f"{prose}\n\n{_END}")) else as_fenced(text)


def _is_inert(markdown: str) -> bool:
    """Also that nothing in it is left open, or defines a link that another message could use."""
    notes: dict[str, object] = {}
    blocks = _VIEWER.parse(markdown, notes)
    tokens = [*blocks, *(child for block in blocks for child in block.children or ())]
    targets = [str(token.attrs["href"]) for token in tokens if token.type == "link_open"]
    return (
        not any(token.type in ("html_block", "html_inline", "image") for token in tokens)
        and all(map(_SAFE_LINK.match, targets))
        and not notes.get("references")
        and any(block.type == "inline" and block.content == _END for block in blocks)
    )


def _behind(margin: str, text: str) -> str:
    return "\n".join(margin + line if line else margin.rstrip() for line in text.split("\n"))


def _code(line: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence}{' ' * ('`' in line)}{line}{' ' * ('`' in line)}{fence}" if line else ""


def _fenced(text: str, language: str) -> str:
    return as_fenced(text).replace("text", language, 1)
