"""Cuts a log's bytes into spans that tile it, and gives the same records however the bytes arrive."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import orjson

from ccetl.formats.arrays import OPENS_ARRAY, array_items
from ccetl.formats.damage import OPENS_PRETTY_VALUE, Fragment, StandsAlone, salvage, skip_filler, whole_value
from ccetl.formats.fields import Record

MAX_LINE_BYTES = 128 << 20
_OVERSIZED_CHUNK_BYTES = 16 << 20
_UNINDENTED_LINE = re.compile(rb"\n(\S)")
_OVERSIZED_END = {"line": re.compile(rb"\n"), "pretty": re.compile(rb"\n(?=[^\s}\]])")}

# Start, length, line number, status, record, valid JSON, the original bytes if they differ, and the line's end.
Span = tuple[int, int, int, str, Record | None, bytes | None, bytes | None, bytes]


@dataclass
class Splitter:
    """Its fields are the carry from one load to the next."""

    line_number: int = 1
    is_mid_line: bool = False
    oversized: str = ""  # What is being passed over: a "line", or a "pretty" value of many lines.
    is_in_array: bool = False

    def spans(self, data: bytes, stands_alone: StandsAlone) -> Iterator[Span]:
        """The spans of `data`, short of an unfinished last value."""
        start = 0
        while start < len(data):
            end = data.find(b"\n", start) + 1
            if start < end <= start + MAX_LINE_BYTES + 1 and data[start] == 0x7B and not self._is_resuming():
                raw = data[start : end - 1].rstrip()
                try:
                    record = orjson.loads(raw)
                except orjson.JSONDecodeError:
                    pass
                else:
                    yield start, end - start, self.line_number, "ok", record, raw, None, data[start + len(raw) : end]
                    self.line_number += 1
                    start = end
                    continue
            parts = self._irregular(data, start, end, stands_alone)
            if not parts:
                return
            for part in parts:
                piece = data[start : start + part.length]
                original = None if piece == part.raw else piece
                yield start, part.length, self.line_number, part.status, part.record, part.raw, original, b""
                self.line_number += piece.count(b"\n")
                start += part.length
            self.is_mid_line = data[start - 1] != 0x0A

    def _is_resuming(self) -> bool:
        return self.is_mid_line or self.is_in_array or bool(self.oversized)

    def _irregular(self, data: bytes, start: int, line_end: int, stands_alone: StandsAlone) -> list[Fragment]:
        end = line_end or len(data)
        if self.oversized:
            return self._pass_over(data, start, "filler")
        if not (self.is_in_array or self.is_mid_line) and (bracket := OPENS_ARRAY.match(data, start)):
            self.is_in_array = True
            return [Fragment(bracket.end() - start, "filler")]
        if self.is_in_array:
            parts, self.is_in_array = array_items(data, start, MAX_LINE_BYTES, is_mid_line=self.is_mid_line)
            if parts or self.is_in_array:
                return parts
        if end - start > MAX_LINE_BYTES + bool(line_end):
            self.oversized = "line"
            return self._pass_over(data, start, "oversized")
        line = data[start:end]
        first = skip_filler(line, 0)
        lead = [Fragment(first, "filler")] if first else []
        if first == len(line):
            return lead if line_end else []
        if OPENS_PRETTY_VALUE.match(line, first) and line[:1] not in b" \t":
            parts = self._pretty_value(data, start + first)
            return parts and lead + parts
        value = line[first:].rstrip()
        if parts := whole_value(value, is_mid_line=self.is_mid_line) or []:
            return lead + parts
        return salvage(line, stands_alone, is_mid_line=self.is_mid_line, is_finished=bool(line_end))

    def _pretty_value(self, data: bytes, start: int) -> list[Fragment]:
        """A value as `jq .` writes it, which ends at the first line that is not indented."""
        closer = _UNINDENTED_LINE.search(data, start, start + MAX_LINE_BYTES)
        if closer is None:
            if len(data) - start <= MAX_LINE_BYTES:
                return []
            self.oversized = "pretty"
            return self._pass_over(data, start, "oversized")
        if closer[1] not in b"}]":
            return [Fragment(closer.start(1) - start, "malformed")]
        value = data[start : closer.end()]
        return whole_value(value, is_mid_line=self.is_mid_line) or [Fragment(len(value), "malformed")]

    def _pass_over(self, data: bytes, start: int, status: str) -> list[Fragment]:
        """Keep a value that is too large to parse as one marked span and then filler, each of a bounded size."""
        if match := _OVERSIZED_END[self.oversized].search(data, start):
            end, self.oversized = match.end(), ""
        else:
            # Whether a last newline ends the value depends on the next byte.
            end = len(data) - data.endswith(b"\n")
        return [
            Fragment(min(_OVERSIZED_CHUNK_BYTES, end - offset), status if offset == start else "filler")
            for offset in range(start, end, _OVERSIZED_CHUNK_BYTES)
        ]
