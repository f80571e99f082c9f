"""The forms that one text takes in the logs."""

import json
import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from ccetl.store.masks import occurrences

TOKEN_CHARS = r"A-Za-z0-9_+/=.\-"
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


def cut_copies(spelling: bytes, data: bytes) -> Iterator[bytes]:
    """Each start of a key that the data breaks off, as in a title, with the byte that follows it."""
    for start in occurrences(spelling[:SHORTEST_CUT], data) if can_be_cut(spelling) else ():
        there = data[start : start + len(spelling)]
        length = next((at for at, byte in enumerate(there) if byte != spelling[at]), None)
        if length and (there.startswith(b".", length) or not _TOKEN.match(there, length)):
            yield there[: length + 1]


def _line_forms(text: str) -> list[str]:
    unix = text.replace("\r\n", "\n")
    return [unix, unix.replace("\n", "\r\n"), *base64_lines(text)]


def _in_json(texts: set[str]) -> set[str]:
    forms = {json.dumps(text, ensure_ascii=is_ascii)[1:-1] for text in texts for is_ascii in (False, True)}
    return forms | {form.replace("/", r"\/") for form in forms}
