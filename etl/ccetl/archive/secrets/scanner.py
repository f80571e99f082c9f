"""Kingfisher, put to JSON's strings. Only its scanner is used, which never asks a service whether a key works."""

import re
import warnings
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ccetl.store.masks import SHORTEST

if TYPE_CHECKING:
    from kingfisher_sdk import Finding, Scanner

BY_ITS_NAME = "password-or-token"  # The kind that rules.yml adds.
_PASSWORD_IN_URL = "generic-credential-uri"
# Kingfisher hides the second half of a pair, such as an AWS secret key, with the account names that it pairs.
_SECRET_HALF = re.compile(r".*(secret|secret-access-key|passphrase|security-token)")
_PLAIN_WORDS = re.compile(r"[a-z]{1,12}([-_][a-z]{1,12})*")
_PLACEHOLDER = re.compile(r"example|\*{4}", re.IGNORECASE)
# A tool's input and output are often JSON inside JSON, whose escapes are left after one decoding.
_INNER_ESCAPE = re.compile(rb"\\\\*(?:u([0-9a-fA-F]{4})|([nrt])|(?=[\"/]))")
_COLOUR = re.compile(rb"\x1b\[[0-9;]*[A-Za-z]")


class Hit(NamedTuple):
    kind: str
    value: str
    written: str  # As the text has it, such as in Base64.


def decoded(data: bytes) -> bytes:
    """JSON with its strings as a person would see them. A rule does not take the `n` of `\\n` for a word's end."""
    with warnings.catch_warnings(action="ignore"):  # JSON has `\/`, which Python leaves alone and warns of.
        text = data.decode("unicode_escape", "ignore").encode("latin-1", "backslashreplace")
    return _INNER_ESCAPE.sub(_unescaped, text)


def hits_in(text: bytes) -> Iterator[Hit]:
    text = _COLOUR.sub(b"", text) if b"\x1b" in text else text
    for finding in _scanner().scan(text):
        kind, value = re.sub(r"^[\w.]+/|^\w+\.|\.\d+$", "", finding.rule_id), finding.secret.strip("\"'")
        if not (finding.visible or _SECRET_HALF.fullmatch(kind)) or _PLACEHOLDER.search(value):
            continue
        if _PLAIN_WORDS.fullmatch(value) or len(value) < SHORTEST:
            # Such a word stands in other places too, where it is no secret.
            if kind == _PASSWORD_IN_URL and len(value) + 2 >= SHORTEST:
                yield Hit(kind, value, f":{value}@")
        else:
            yield Hit(kind, value, _encoded(finding, text) if finding.is_base64_encoded else value)


def _encoded(finding: "Finding", text: bytes) -> str:
    return text[finding.location["start_offset"] : finding.location["end_offset"]].decode(errors="ignore")


def _unescaped(escape: re.Match[bytes]) -> bytes:
    if escape[1]:
        return chr(int(escape[1], 16)).encode(errors="replace")
    return {b"n": b"\n", b"r": b"\r", b"t": b"\t"}.get(escape[2], b"")


@cache
def _scanner() -> "Scanner":
    """Its rules take seconds to compile, once. Kingfisher keeps the result in the user's cache folder."""
    from kingfisher_sdk import Rules, Scanner

    return Scanner(Rules([Path(__file__).with_name("rules.yml")]))
