"""One value as JSON, Markdown or plain text."""

import json
import math
import re
from datetime import date, time
from decimal import Decimal
from typing import Any

from ccetl.cli.output.terminal import inert

_ACTIVE_IN_JSON = re.compile("[\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_PLAIN = (str, int, bool, type(None))
_encode = json.JSONEncoder(ensure_ascii=False).encode
_MARKDOWN_SYNTAX = re.compile(r"[\\|`*\[\]<>&~]|(?<!\w)_|_(?!\w)")


def to_json(value: object) -> str:
    """Control codes are escaped by JSON itself; the others that a terminal obeys are escaped here."""
    return _ACTIVE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", _encode(_plain(value)))


def as_markdown(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", inert(text))


def as_text(value: object) -> str:
    plain = _plain(value)
    return "" if plain is None else plain if isinstance(plain, str) else to_json(plain)


def as_fenced(text: str) -> str:
    """A Markdown block that shows the text as it is, and that nothing in the text can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def without_noise(number: float) -> float:
    """Sums of doubles end in digits that only the order of adding gave. A fraction such as 1/3 stays as it is."""
    short = float(f"{number:.11g}")
    return short if abs(short - number) < min(abs(number) * 1e-13, 1e-7) else number


def _tidy(key: object, value: object) -> object:
    return without_noise(value) if isinstance(value, float) and "usd" in str(key) else value


def _plain(value: object) -> Any:
    match value:
        case None | bool() | int() | str():
            return value
        case float() | Decimal():
            return float(value) if math.isfinite(value) else None
        case date() | time():
            return value.isoformat()
        case dict():
            return {str(key): item if type(item) in _PLAIN else _plain(_tidy(key, item)) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
        case bytes():
            return value.decode(errors="backslashreplace")
        case _:
            return str(value)
