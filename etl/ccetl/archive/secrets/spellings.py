"""The forms that one text takes in the logs."""

import json
import re
from collections.abc import Iterable
from urllib.parse import quote

from ccetl.store.masks import TOKEN_CHARS

SHORTEST_CUT = 20  # A shorter start of a key is mostly the prefix that all keys of its kind share.
_TOKEN = re.compile(f"[{TOKEN_CHARS}]+".encode())
_BASE64_LINE = re.compile(r"[A-Za-z0-9+/=]{32,}")


def spellings(texts: Iterable[str]) -> list[bytes]:
    """Each as it is, in a URL, in JSON, and in JSON inside JSON. The longest come first."""
    plain = {form for text in texts for form in (text, *_line_forms(text))}
    once = _in_json(plain)
    in_url = {quote(text, safe="") for text in plain if "\n" not in text}
    return sorted({form.encode() for form in plain | in_url | once | _in_json(once)}, key=lambda it: (-len(it), it))


def base64_lines(text: str) -> list[str]:
    """The lines of a private key, which a tool may print with numbers between them."""
    return _BASE64_LINE.findall(text) if "\n" in text else []


def can_be_cut(spelling: bytes) -> bool:
    return len(spelling) > SHORTEST_CUT and _TOKEN.fullmatch(spelling) is not None


def _line_forms(text: str) -> list[str]:
    unix = text.replace("\r\n", "\n")
    return [unix, unix.replace("\n", "\r\n"), *base64_lines(text)]


def _in_json(texts: set[str]) -> set[str]:
    forms = {json.dumps(text, ensure_ascii=is_ascii)[1:-1] for text in texts for is_ascii in (False, True)}
    return forms | {form.replace("/", r"\/") for form in forms}
