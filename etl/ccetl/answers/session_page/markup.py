"""Builds HTML so that text stays text: whatever is not `Markup` already is escaped."""

from collections.abc import Iterable
from html import escape
from typing import TypeAlias

_VOID = ("img",)


class Markup(str):
    """HTML that is safe as it stands."""

    __slots__ = ()


Content: TypeAlias = "str | bool | Iterable[Content] | None"


def element(name: str, *content: Content, **attributes: object) -> Markup:
    """`name` may end in classes, as in `p.note`. Attributes that are None or False are left out."""
    tag, *classes = name.split(".")
    given = {"class": " ".join(filter(None, classes)) or None, **attributes}
    spelt = "".join(
        f' {key.replace("_", "-")}="{"" if value is True else escape(str(value))}"'
        for key, value in given.items()
        if value is not None and value is not False
    )
    return Markup(f"<{tag}{spelt}>" if tag in _VOID else f"<{tag}{spelt}>{joined(content)}</{tag}>")


def joined(content: Content) -> Markup:
    if isinstance(content, Markup):
        return content
    if isinstance(content, str):
        return Markup(escape(content, quote=False))
    if content is None or isinstance(content, bool):
        return Markup()
    return Markup("".join(map(joined, content)))
