"""Finds forgotten text in a file's bytes without knowing the text, and puts as many stars in its place."""

import re
import secrets
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from hashlib import blake2b
from typing import BinaryIO, NamedTuple

from ccetl.store.cursor import Cursor

SHORTEST = 6
TOKEN_CHARS = r"A-Za-z0-9_+/=.\-"
_REST_OF_A_TOKEN = re.compile(rf"(?:\.?(?!\.)[{TOKEN_CHARS}])*".encode())  # Dots at its end are the sentence's.
_HALVES = bytes(b"0123456789abcdef"[byte & 15] for byte in range(256))
_FEW_OPENINGS = 6  # Up to this many, a search for each is the quicker way.
_CONTEXT = 256  # How far back the rules for JSON look.
_UNFINISHED_ESCAPE = re.compile(rb"(?<!\\)(?:\\\\)*\\(?:u[0-9a-fA-F]{0,3})?\Z")
_NUMBERS_OF_A_KEY = re.compile(rb'\w"\s*:[\s\[,\d.eE+-]*\Z')
_STRING_CONTENT = re.compile(rb'(?:[^"\\\0-\x1f]++|\\[^u]|\\u[0-9a-fA-F]{4})*+')


class Mask(NamedTuple):
    """One spelling of a text. It gives away the length and half of each of the first six bytes."""

    opening: str
    length: int
    cut_before: int  # If the text is a key's start, it stands for a token that begins so and is shorter than this.
    salt: str
    digest: str

    @classmethod
    def of(cls, spelling: bytes, cut_before: int = 0) -> "Mask":
        opening, salt = spelling[:SHORTEST].translate(_HALVES).decode(), secrets.token_hex(16)
        return cls(opening, len(spelling), cut_before, salt, _digest(spelling, salt))

    def end_of_copy(self, data: bytearray, start: int) -> int | None:
        end = start + self.length
        if _digest(data[start:end], self.salt) != self.digest:
            return None
        if not self.cut_before:
            return end
        rest = _REST_OF_A_TOKEN.match(data, end, start + self.cut_before + 2)
        return rest.end() if rest and rest.end() < start + self.cut_before else None


@dataclass(frozen=True)
class Masks:
    """They apply in order, so a file read through all of them equals one that was masked by each in its turn."""

    in_order: tuple[Mask, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.in_order)

    def __or__(self, other: "Masks") -> "Masks":
        return Masks(tuple(dict.fromkeys((*self.in_order, *other.in_order))))

    def __sub__(self, other: "Masks") -> "Masks":
        return Masks(tuple(mask for mask in self.in_order if mask not in other.in_order))

    @property
    def reach(self) -> int:
        """How far away a byte can be and still decide whether another is masked."""
        return _CONTEXT + 2 * max(mask.length for mask in self.in_order) if self else 0

    def read(self, content: BinaryIO, file: Cursor, start: int, end: int, size: int) -> bytes:
        """A stretch of a file of `size` bytes. It comes out the same however the file is cut into stretches."""
        first, last = max(start - self.reach, 0), min(end + self.reach, size)
        content.seek(first)
        masked = self.over(content.read(last - first), file, is_end=last == size)
        return masked[start - first : end - first]

    def over_text(self, text: str | None) -> str | None:
        return text and self.over(text.encode()).decode() if self else text

    def over(self, data: bytes, file: Cursor | None = None, *, is_end: bool = False) -> bytes:
        """`is_end` says that the data reaches the end of the file, where a copy may be half written."""
        if not self:
            return data
        is_json = file is not None and file.is_json
        masked, starts = bytearray(data), defaultdict[str, set[int]](set)

        def note(candidates: Iterable[int]) -> None:
            for at in candidates:
                starts[masked[at : at + SHORTEST].translate(_HALVES).decode()].add(at)

        note(_candidates(data.translate(_HALVES), {mask.opening for mask in self.in_order}))
        for mask in self.in_order:
            spans = [(at, end) for at in starts[mask.opening] if (end := mask.end_of_copy(masked, at))]
            if is_end and file and file.is_log:
                spans += [(at, len(data)) for at in starts[mask.opening] if len(data) - at < mask.length]
            for start, end in [span for span in spans if not is_json or _is_in_a_string(masked, *span)]:
                masked[start:end] = b"*" * (end - start)
                note(range(max(start - SHORTEST, 0), start))  # A later text can run into these stars.
        return bytes(masked)


def _candidates(halves: bytes, openings: set[str]) -> Iterator[int]:
    """Every place where one of the openings stands, and a few more."""
    if len(openings) <= _FEW_OPENINGS:
        return (at for opening in openings for at in occurrences(opening.encode(), halves))
    import pyarrow as pa
    import pyarrow.compute as pc

    # One pass for all of them. It skips a match that overlaps another, so every place inside a match is a candidate.
    marked = pc.replace_substring_regex(pa.scalar(halves, pa.large_binary()), "|".join(openings), "X" * SHORTEST)
    return occurrences(b"X", marked.as_py())


def occurrences(part: bytes, data: bytes) -> Iterator[int]:
    """Also those that overlap."""
    at = -1
    while (at := data.find(part, at + 1)) >= 0:
        yield at


def _is_in_a_string(data: bytearray, start: int, end: int) -> bool:
    """Stars in a number, over a quote or in half of an escape would leave invalid JSON."""
    before = data[max(start - _CONTEXT, 0) : start]
    is_outside = _UNFINISHED_ESCAPE.search(before) or _NUMBERS_OF_A_KEY.search(before)
    return not is_outside and _STRING_CONTENT.fullmatch(data, start, end) is not None


def _digest(data: bytes | bytearray, salt: str) -> str:
    return blake2b(data, digest_size=16, key=salt.encode()).hexdigest()
