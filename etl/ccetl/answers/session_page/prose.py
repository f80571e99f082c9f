"""Messages as rendered Markdown, code with its syntax coloured, and diffs. Nothing in them runs or is fetched."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, Number, String
from pygments.util import ClassNotFound

from ccetl.answers.session_page.markup import Markup, element

# Rendering and colouring take some seconds for each MB, so past these a page goes on in plain text.
_MOST_RENDERED = 3_000_000
_MOST_COLOURED = 250_000
_LONGEST_RENDERED = 100_000
_LONGEST_COLOURED = 10_000
_LONG_LINE = re.compile(r"[^\n]{1000}")  # Some lexers take quadratic time on one.
_LINK = re.compile(r"(?:https?://|mailto:)", re.IGNORECASE)
_CLASSES = {Comment: "c", Keyword: "k", String: "s", Number: "n", Name.Function: "f", Name.Class: "f", Name.Tag: "k"}
_DIFF_LINES = {"+": "ins", "-": "del", "@": "span.hunk"}
_HEADINGS_ABOVE = 2  # The page's title, and the turn's.


class Prose:
    """One serves a whole page, and keeps count of the work that it has done."""

    def __init__(self) -> None:
        self._rendered = self._coloured = 0
        self._markdown = MarkdownIt("js-default", {"html": False, "breaks": True})
        self._markdown.renderer.rules |= {  # type: ignore[attr-defined]
            "fence": lambda tokens, at, *_: self.code(tokens[at].content, tokens[at].info),
            "image": _image,
            "link_open": _link,
            "heading_open": _heading,
            "heading_close": _heading,
        }

    def message(self, text: str) -> Markup:
        if len(text) > _LONGEST_RENDERED or self._rendered > _MOST_RENDERED:
            return element("div.prose.plain", text)
        self._rendered += len(text)
        return element("div.prose", Markup(self._markdown.render(text)))

    def code(self, text: str, language: str = "") -> Markup:
        text = text.rstrip("\n")
        if language.strip() == "diff":
            return diff(text)
        is_affordable = len(text) <= _LONGEST_COLOURED and self._coloured <= _MOST_COLOURED
        lexer = _lexer(language.strip().partition(" ")[0].lower()) if is_affordable else None
        if not lexer or _LONG_LINE.search(text):
            return element("pre", element("code", text))
        self._coloured += len(text)
        pieces = (
            element(f"span.{name}", piece) if (name := _class_of(kind)) else piece
            for _, kind, piece in lexer.get_tokens_unprocessed(text + "\n")
        )
        return element("pre", element("code", pieces))


def diff(text: str) -> Markup:
    lines = text.rstrip("\n").split("\n")
    return element("pre.diff", element("code", (_diff_line(f"{line}\n") for line in lines)))


def _diff_line(line: str) -> str:
    return element(name, line) if (name := _DIFF_LINES.get(line[0])) else line


@cache
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(language) if language not in ("", "text") else None
    except ClassNotFound:
        return None


@cache
def _class_of(kind: Any) -> str | None:
    return next((name for family, name in _CLASSES.items() if kind in family), None)


def _image(tokens: Sequence[Token], at: int, *_: object) -> str:
    """Fetching it would tell its host that the page is being read."""
    return element("span.note", f"[image: {tokens[at].content or 'no description'}, at {tokens[at].attrs['src']}]")


def _link(tokens: Sequence[Token], at: int, *_: object) -> str:
    """A link to a file of the project would lead nowhere, so it only names its target."""
    target = str(tokens[at].attrs["href"])
    attributes = {"href": target, "rel": "noreferrer"} if _LINK.match(target) else {}
    return element("a", title=target, **attributes).removesuffix("</a>")


def _heading(tokens: Sequence[Token], at: int, *_: object) -> str:
    level = min(int(tokens[at].tag[1]) + _HEADINGS_ABOVE, 6)
    return f"<{'/' * (tokens[at].nesting < 0)}h{level}>"
