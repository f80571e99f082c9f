"""Finds the whole records in bytes that orjson has refused, in time linear in their length."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import orjson

from ccetl.formats.fields import Record

FILLER = re.compile(rb"(?:[\s\0]++|\xef\xbb\xbf)*+")
OPENS_PRETTY_VALUE = re.compile(rb"[{\[]\r?\n")
_ARRAY_FILLER = re.compile(rb"[\s,\[\]]*+")
_BRACE = re.compile(rb"[{}]")
_INSIDE_A_VALUE = re.compile(rb"\s*+[,}\]]")
_ESCAPE = re.compile(rb"\\(?:ud[89ab]..\\ud[c-f]..|(ud[89a-f][0-9a-f]{2})|\\)", re.IGNORECASE)
_DEEPEST_NESTING = 1024  # orjson reads no more, so the braces further out need not be remembered.

# Whether an object that follows damage is a record of the log, and not a piece of the record that was cut.
StandsAlone = Callable[[Record], bool]


class Fragment(NamedTuple):
    """A stretch of bytes. Parts follow one another without gaps."""

    length: int
    status: str
    record: Record | None = None
    raw: bytes | None = None


def decode(data: bytes) -> tuple[Any, bytes] | None:
    """A JSON value and the valid text that it was read from, with broken characters replaced if need be."""
    try:
        return orjson.loads(data), data
    except orjson.JSONDecodeError:
        text = data.decode(errors="replace").encode()
    repaired = _ESCAPE.sub(lambda escape: rb"\ufffd" if escape[1] else escape[0], text)
    try:
        return (orjson.loads(repaired), repaired) if repaired != data else None
    except orjson.JSONDecodeError:
        return None


def whole_value(data: bytes, *, is_mid_line: bool) -> list[Fragment] | None:
    """The records of bytes that are exactly one object, or one array of objects."""
    value, raw = decode(data) or (None, b"")
    if type(value) is dict:
        return [Fragment(len(data), "repaired" if is_mid_line or raw is not data else "ok", value, raw)]
    if type(value) is not list or not any(type(item) is dict for item in value):
        return None
    parts, position = [], 0
    for start, end in sorted((start, end) for start, end, in_quotes, _ in _objects(data) if not in_quotes):
        if start >= position:
            parts += _between_items(data[position:start])
            parts += whole_value(data[start:end], is_mid_line=is_mid_line) or [Fragment(end - start, "malformed")]
            position = end
    return parts + _between_items(data[position:])


def salvage(line: bytes, stands_alone: StandsAlone, *, is_mid_line: bool, is_finished: bool) -> list[Fragment]:
    """Split a damaged line. Of an unfinished one, take only the whole records at its start: the rest may grow."""
    ends = {start: end for start, end, _, is_plausible in _objects(line) if is_plausible}
    restarts = iter(sorted(start for start, end in ends.items() if not _INSIDE_A_VALUE.match(line, end)))
    parts: list[Fragment] = []
    position = 0
    while position < len(line):
        start = skip_filler(line, position)
        if parts and OPENS_PRETTY_VALUE.match(line, start):
            break  # It goes on in the next lines.
        found = whole_value(line[start : ends[start]], is_mid_line=is_mid_line) if start in ends else None
        if not found and not is_finished:
            break
        if start > position:
            parts.append(Fragment(start - position, "filler"))
        if not found and start < len(line):
            found = _skip_damage(line, start, ends, restarts, stands_alone)
        parts += found or []
        position = start + sum(part.length for part in found or [])
        is_mid_line = True
    return parts


def skip_filler(data: bytes, position: int) -> int:
    match = FILLER.match(data, position)
    return match.end() if match else position


def _skip_damage(
    line: bytes, position: int, ends: dict[int, int], restarts: Iterator[int], stands_alone: StandsAlone
) -> list[Fragment]:
    for start in restarts:
        found = whole_value(line[start : ends[start]], is_mid_line=True) if start > position else None
        if found and stands_alone(found[0].record or {}):
            return [Fragment(start - position, "malformed"), *found]
    return [Fragment(len(line) - position, "malformed")]


def _between_items(gap: bytes) -> list[Fragment]:
    return [Fragment(len(gap), "filler" if _ARRAY_FILLER.fullmatch(gap) else "malformed")] if gap else []


def _objects(data: bytes) -> Iterator[tuple[int, int, bool, bool]]:
    """Each balanced pair of braces, as (start, end, after an odd number of quotes, could be valid JSON).

    A record that was cut inside a string swaps the inside and outside of all later strings. So braces are matched
    on two stacks, one for each reading.
    """
    unescaped = data.replace(b"\\\\", b"__").replace(b'\\"', b"__")
    stacks: list[deque[int]] = [deque(maxlen=_DEEPEST_NESTING) for _ in range(2)]
    last_break = [-1, -1]
    parity = position = 0
    for brace in _BRACE.finditer(unescaped):
        index = brace.start()
        parity ^= unescaped.count(b'"', position, index) & 1
        position = index
        if brace[0] == b"{":
            stacks[parity].append(index)
        elif stacks[parity]:
            start = stacks[parity].pop()
            yield start, index + 1, bool(parity), last_break[parity] < start
            if not _INSIDE_A_VALUE.match(data, index + 1):
                last_break[parity] = index
