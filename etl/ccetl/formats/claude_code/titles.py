"""What a person typed, without the wrappers that a client, an editor or a launcher put around it."""

import re

TITLED_KINDS = ("prompt", "slash_command", "shell_command", "timer")
_TITLE_CHARS = 100
_CONTEXT = r"ide_\w+|system[-_]\w+|command-message"
_OPENING = re.compile(rf"<(?:({_CONTEXT})|/?(?:command-name|command-args|bash-input))>")
_CLOSING = re.compile(rf"</(?:{_CONTEXT})>")
# The client puts these around words that belong in the title.
_WRAPPER = re.compile(r"</?(?:pasted_content|scheduled-task)(?:\s[^<>]*)?>|<channel source=[^<>]*>|</channel>\s*$")
# No HTML or JSX tag that a person would paste has an underscore in its name.
_LAUNCHER_TAG = re.compile(r"\s*<([a-z]+(?:_[a-z]+)+|[a-z-]*(?:context|instructions?))(?:\s[^<>]*)?>", re.IGNORECASE)
_COMMAND = re.compile(r"<command-name>[\s/]*([^\s<]+)"), re.compile(r"^\s*(?:<command-message>|/)[\s/]*([^\s<]+)")


def title_of(text: str) -> str | None:
    """One line, without the tags around a command or the context before a prompt."""
    text = _WRAPPER.sub(" ", text)
    text = _after_launcher_blocks(text) or text
    pieces, position, may_close = [], 0, True
    while tag := _OPENING.search(text, position):
        closing = _CLOSING.search(text, tag.end()) if tag[1] and may_close else None
        is_unclosed = bool(tag[1]) and not closing
        may_close &= not is_unclosed
        pieces.append(text[position : tag.end()] if is_unclosed else text[position : tag.start()] + " ")
        position = (closing or tag).end()
    words = "".join([*pieces, text[position:]]).split(maxsplit=_TITLE_CHARS)
    return " ".join(words[:_TITLE_CHARS])[:_TITLE_CHARS] or None


def given_title(text: str) -> str | None:
    """The client can take a title from the start of a prompt, and so from a wrapper that it cuts short."""
    title = title_of(text) if _OPENING.match(text) or _WRAPPER.search(text) else text
    return None if title is None or _OPENING.match(title) else title


def command_of(text: str) -> str | None:
    return next((match[1] for pattern in _COMMAND if (match := pattern.search(text))), None)


def _after_launcher_blocks(text: str) -> str:
    position = 0
    while (tag := _LAUNCHER_TAG.match(text, position)) and (end := text.find(f"</{tag[1]}>", tag.end())) >= 0:
        position = end + len(tag[1]) + 3
    return text[position:].lstrip()
