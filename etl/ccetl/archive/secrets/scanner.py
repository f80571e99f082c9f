"""Finds secrets with Kingfisher. Only its scanner is used, which never asks a service whether a key works."""

import re
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ccetl.base.readings import as_seen
from ccetl.store.masks import SHORTEST

if TYPE_CHECKING:
    from kingfisher_sdk import Finding, Scanner

BY_ITS_NAME = ("password-or-token", "oauth-token")  # Kinds in rules.yml, to which any other kind is preferred.
_PASSWORD_IN_URL = "generic-credential-uri"
# Kingfisher hides the second half of a pair, such as an AWS secret key, with the account names that it pairs.
_SECRET_HALF = re.compile(r".*(secret|secret-access-key|passphrase|security-token)")
_PLAIN_WORDS = re.compile(r"[a-z]{1,12}([-_][a-z]{1,12})*")
_PLACEHOLDER = re.compile(r"example|\*{4}", re.IGNORECASE)
# Base64 as mail programs and `base64` write it. Kingfisher decodes only what is on one line.
_WRAPPED_BASE64 = re.compile(rb"\n(?<=[A-Za-z0-9+/]{60}\n)(?:[A-Za-z0-9+/]{60,76}\n)*+[A-Za-z0-9+/]*+=*")
_LAST_RUN = re.compile(rb"[A-Za-z0-9+/]*\Z")
_SHORTEST_KEY = 20
_ONLY_KEY_CHARACTERS = re.sub(rb"[^\w.-]", b" ", bytes(range(256)))  # A table for `translate`.
_URL_ESCAPE = re.compile(rb"%[0-9A-Fa-f]{2}")
_FULL_STOP_OR_EXTENSION = re.compile(rb"\.[a-z]{0,5}\.?$", re.MULTILINE)


class Hit(NamedTuple):
    kind: str
    value: str
    written: str  # As the text has it, such as in Base64.


def texts_in(data: bytes, *, is_json: bool) -> list[bytes]:
    """What the scanner should read of some stored bytes."""
    texts = list(as_seen(data, is_json=is_json))
    blocks = [
        _LAST_RUN.findall(text, max(rest.start() - 76, 0), rest.start())[0] + rest[0].replace(b"\n", b"")
        for text in texts
        for rest in _WRAPPED_BASE64.finditer(text)
    ]
    return [*texts, *filter(None, [b"\n".join(blocks), *map(_long_words, texts)])]


def _long_words(text: bytes) -> bytes:
    """Each on a line of its own. Many of Kingfisher's rules miss a key that a comma, a dot or a bracket follows."""
    parted = _URL_ESCAPE.sub(b" ", text).replace(b"..", b" ").translate(_ONLY_KEY_CHARACTERS)
    words = {word.lstrip(b".") for word in parted.split() if len(word) >= _SHORTEST_KEY}
    return _FULL_STOP_OR_EXTENSION.sub(b"", b"\n".join(sorted(words)))


def hits_in(*texts: bytes) -> Iterator[Hit]:
    for text in texts:
        yield from _hits_in(text)


def _hits_in(text: bytes) -> Iterator[Hit]:
    for finding in load_scanner().result().scan(text):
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


@cache
def load_scanner() -> Future["Scanner"]:
    """In the background, so a command that will need it can ask early.

    Its rules take seconds to compile, once. Kingfisher keeps the result in the user's cache folder.
    """

    def load() -> "Scanner":
        from kingfisher_sdk import Rules, Scanner

        return Scanner(Rules([Path(__file__).with_name("rules.yml")]))

    return ThreadPoolExecutor(1).submit(load)
