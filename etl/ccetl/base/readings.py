"""The ways in which a person or a program could read some stored bytes.

One text can be stored in many spellings: escaped once or several times, broken up by colour codes or line numbers, in
Base64 or in UTF-16. Searching, masking and sharing all look at the readings that this module gives, so they agree on
what a copy is. Each reading can say which stored bytes a part of it came from.
"""

import binascii
import html
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from html.entities import name2codepoint
from itertools import accumulate
from typing import NamedTuple

_MOST_NESTED_JSON = 3  # A log's line holds a tool's output, which holds a JSON document, which holds another.
_BASE64_DIGITS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/-_"
_NOT_BASE64 = bytes(set(range(256)) - set(_BASE64_DIGITS))
_FROM_URL_SAFE = bytes.maketrans(b"-_", b"+/")


class Span(NamedTuple):
    """Some of the stored bytes."""

    start: int
    end: int
    star: bytes = b"*"  # An asterisk, in the encoding of those bytes.


class Reading:
    """The bytes as they are. Subclasses decode another reading."""

    def __init__(self, text: bytes) -> None:
        self.text = text

    def spans(self, start: int, end: int) -> list[Span]:
        """The stored bytes that spell `text[start:end]`, without any colour codes or line numbers between them."""
        return [Span(start, end)]


class _Rule(NamedTuple):
    pattern: re.Pattern[bytes]  # One group around all of it. It starts with a literal, which makes the search fast.
    decode: Callable[[bytes], bytes]
    is_layout: bool = False  # What it matches is no part of the text, and so is never masked.


@lru_cache(maxsize=1 << 14)
def _unescape(escape: bytes) -> bytes:
    if escape.startswith(b"\\u"):
        return bytes.fromhex(escape.replace(b"\\u", b"").decode()).decode("utf-16-be", "replace").encode()
    if escape.startswith((b"\\x", b"%")):
        return bytes.fromhex(escape[-2:].decode())
    if escape.startswith(b"&"):
        return html.unescape(escape.decode()).encode()
    return escape[1:].translate(bytes.maketrans(b"bfnrt", b"\b\f\n\r\t"))


def _layout(pattern: bytes, read_as: bytes = b"") -> _Rule:
    return _Rule(re.compile(b"(%b)" % pattern), lambda _: read_as, is_layout=True)


_HEX = rb"[0-9a-fA-F]"
_BACKSLASH_ESCAPES = _Rule(
    re.compile(rb"""(\\(?:["'\\/bfnrt]|u[dD][89abAB]%b{2}\\u[dD]%b{3}|u%b{4}|x%b{2}))""" % ((_HEX,) * 4)), _unescape
)
_TERMINAL_OUTPUT = (
    _layout(rb"\0\0*"),  # UTF-16 that a tool printed as if it were UTF-8.
    _layout(rb"\x1b\[[0-9;?]*[A-Za-z]"),  # A colour code.
    _Rule(re.compile(rb"(\r\n)"), lambda _: b"\n"),
    _layout(rb"\n *\d{1,7}(?:%b|[\t:-])" % "→".encode(), b"\n"),  # A line number, of the Read tool, `cat -n` or `grep`.
)
_URL_ESCAPES = _Rule(re.compile(rb"(%%%b{2})" % _HEX), _unescape)
_ENTITY_NAMES = "|".join([*name2codepoint, "apos"]).encode()
_DIFFS_AND_MARKUP = (
    _layout(rb"\n(?:\+|-(?!-))", b"\n"),
    _layout(rb'", ?"[ +-]', b"\n"),  # The lines of a diff, as a JSON array.
    _Rule(re.compile(rb"(\\[ -/:-@\[\]-`{-~])"), _unescape),  # Punctuation, as a shell or Markdown escapes it.
    _URL_ESCAPES,
    _Rule(re.compile(rb"(&(?:%b|#\d{2,6}|#x%b{2,5});)" % (_ENTITY_NAMES, _HEX)), _unescape),
)
# A form or a URL's query writes a space as a plus. Anywhere else a plus is itself, so this is a reading of its own.
_SPACES_OF_A_FORM = _Rule(re.compile(rb"(\+)"), lambda _: b" ")
_BETWEEN_BASE64 = _layout(rb"[^A-Za-z0-9+/_-]+")


def readings(data: bytes, *, is_json: bool) -> Iterator[Reading]:
    """All of them. JSON is read only with its escapes decoded, or the `n` of `\\n` would pass for a letter."""
    for stored in _encodings(data, is_json):
        reading = stored
        for reading in _decodings(stored, is_json):
            yield reading
        if (rest := _rewritten(reading, *_DIFFS_AND_MARKUP)) is not reading:
            yield rest
        if (form := _rewritten(reading, _SPACES_OF_A_FORM)) is not reading:
            yield _rewritten(form, _URL_ESCAPES)
        digits = reading.text.translate(_FROM_URL_SAFE, _NOT_BASE64)
        yield from (_Base64(reading, digits, skipped) for skipped in range(4))


def as_seen(data: bytes, *, is_json: bool) -> Iterator[bytes]:
    """The fullest reading in each encoding that keeps URLs and Base64 as they are, for a scanner that knows those."""
    for stored in _encodings(data, is_json):
        *_, last = _decodings(stored, is_json)
        yield last.text


def spellings(text: bytes) -> list[bytes]:
    """What a text itself turns into in the readings, where it holds a backslash, a colour code or the like."""
    decoded = list(_decodings(Reading(text), is_json=False))
    return list(dict.fromkeys(it.text for it in (*decoded, _rewritten(decoded[-1], *_DIFFS_AND_MARKUP))))


def unescaped(data: bytes) -> bytes:
    return _rewritten(Reading(data), _BACKSLASH_ESCAPES).text


def _encodings(data: bytes, is_json: bool) -> Iterator[Reading]:
    yield Reading(data)
    if b"\0" in data and not (is_json and data.count(0) < len(data) // 4):
        yield from (_Utf16(data, encoding) for encoding in ("utf-16-le", "utf-16-be"))


def _decodings(reading: Reading, is_json: bool) -> Iterator[Reading]:
    """Each step that changes something. A text such as `C:\\new` is whole only before the next one."""
    if is_json:
        reading = _rewritten(reading, _BACKSLASH_ESCAPES)
    yield reading
    for rules in (*[[_BACKSLASH_ESCAPES]] * (_MOST_NESTED_JSON - 1), _TERMINAL_OUTPUT):
        if (following := _rewritten(reading, *rules)) is not reading:
            yield (reading := following)


def _rewritten(reading: Reading, *rules: _Rule) -> Reading:
    for rule in rules:
        if len(pieces := rule.pattern.split(reading.text)) > 1:
            reading = _Rewritten(reading, rule, pieces)
    return reading


class _Rewritten(Reading):
    """Pieces take turns: the even ones are as they were, and the odd ones are what the rule matched."""

    def __init__(self, source: Reading, rule: _Rule, pieces: list[bytes]) -> None:
        self._source, self._rule, self._pieces, self._decoded = source, rule, pieces, pieces.copy()
        self._decoded[1::2] = map(rule.decode, pieces[1::2])
        super().__init__(b"".join(self._decoded))

    @cached_property
    def _starts(self) -> tuple[list[int], list[int]]:
        """Where each piece starts in this text, and in the source's."""
        return [0, *accumulate(map(len, self._decoded))], [0, *accumulate(map(len, self._pieces))]

    def spans(self, start: int, end: int) -> list[Span]:
        here, there = self._starts
        ranges: list[list[int]] = []
        for number in range(bisect_right(here, start) - 1, min(bisect_right(here, end - 1), len(self._pieces))):
            first, last = there[number], there[number + 1]
            if number % 2 == 0:
                first, last = first + max(start - here[number], 0), min(first + end - here[number], last)
            if first == last or (number % 2 and self._rule.is_layout):
                continue
            if ranges and ranges[-1][1] == first:
                ranges[-1][1] = last
            else:
                ranges.append([first, last])
        return [span for first, last in ranges for span in self._source.spans(first, last)]


class _Utf16(Reading):
    def __init__(self, data: bytes, encoding: str) -> None:
        self._encoding = encoding
        super().__init__(data[: len(data) // 2 * 2].decode(encoding, "replace").encode())

    def spans(self, start: int, end: int) -> list[Span]:
        first, last = (len(self.text[:at].decode(errors="ignore").encode(self._encoding)) for at in (start, end))
        return [Span(first, last, "*".encode(self._encoding))]


class _Base64(Reading):
    """Everything is decoded as if it were Base64, which is much faster than finding what is. Most of it is noise.

    Four digits spell three bytes, so a run of digits comes out right in one of four alignments.
    """

    def __init__(self, source: Reading, digits: bytes, skipped: int) -> None:
        self._source, self._skipped = source, skipped
        super().__init__(binascii.a2b_base64(digits[skipped:] + b"A" * (-max(len(digits) - skipped, 0) % 4)))

    @cached_property
    def _digits(self) -> Reading:
        return _rewritten(self._source, _BETWEEN_BASE64)

    def spans(self, start: int, end: int) -> list[Span]:
        last = min(self._skipped - (-end * 4 // 3), len(self._digits.text))
        return self._digits.spans(min(self._skipped + start * 4 // 3, last), last)
