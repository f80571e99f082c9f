"""Some whole lines of a file: where to look in them for a text, and how to overwrite a copy that is found."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from ccetl.base.readings import Reading, Span, readings, unescaped
from ccetl.store.json_fields import Field, fields_of

OPENING = 6  # A search starts from so many bytes of a text.
TITLES = frozenset({b"lastPrompt", b"title", b"customTitle", b"aiTitle", b"summary", b"subject", b"thread_name"})
_WINDOW = 256 << 10  # Only so much is decoded at a time, however long a line is.
_LEAD_IN = 256
_HALF_BYTES = bytes(b"0123456789abcdef"[byte & 15] for byte in range(256))
_FEW_OPENINGS = 3  # Up to this many, a search for each is the faster way.
_ELLIPSIS = re.compile(rb"(?:%b|\\u2026|\.\.\.)\Z" % "…".encode())
_TITLE_LIMITS = (100, 200)  # ccetl and the clients cut at these lengths, some without an ellipsis.
_TRUNCATION = re.compile(
    rb"(?:\\n)*(?:\.\.\. \[\d+ \w+ truncated|\.\.\.\\n</persisted-output>|(?:%b|\\u2026)\d+ \w+ truncated)"
    % "…".encode()
)
_LONGEST_ESCAPE = len(rb"\u0000")


class Sighting(NamedTuple):
    """A place in one reading where a text may start."""

    opening: str
    reading: Reading
    at: int
    offset: int  # Of the reading's window, in the passage.

    def spans(self, start: int, end: int) -> list[Span]:
        spans = self.reading.spans(start, end)
        return [Span(first + self.offset, last + self.offset, star) for first, last, star in spans]


class Edit(NamedTuple):
    span: Span
    field: Field | None  # None outside JSON.
    is_allowed: bool = True  # A field that a figure rests on is never masked.

    @property
    def stars(self) -> bytes:
        """As many bytes as it replaces. A number becomes a string, so that the JSON stays valid."""
        start, end, star = self.span
        if self.field and self.field.kind == "number":
            return b'"%b"' % (b"*" * (end - start - 2))
        return star * ((end - start) // len(star))


class Passage:
    def __init__(self, data: bytes, *, is_json: bool, keeps_figures: bool = False) -> None:
        self.data, self.is_json, self._keeps_figures = data, is_json, keeps_figures
        self._line: tuple[range, list[Field]] = range(0), []

    def sightings(self, openings: Collection[str], reach: int, near: Collection[int] = ()) -> Iterator[Sighting]:
        """Each place with one of the `openings`, in each reading. A copy may be spelt in up to `reach` bytes.

        If some offsets are given as `near`, what lies far from all of them may be passed over.
        """
        for own in range(0, max(len(self.data) - reach, 1), _WINDOW):
            if near and not any(own - reach <= at <= own + _WINDOW + reach for at in near):
                continue
            first = max(own - _LEAD_IN, 0)
            while first and self.data[first - 1] == ord("\\"):  # Not between a backslash and what it escapes.
                first -= 2
            for reading in readings(self.data[first : own + _WINDOW + reach], is_json=self.is_json):
                for opening, at in _places_of(openings, reading.text):
                    sighting = Sighting(opening, reading, at, first)
                    if len(self.data) <= _WINDOW + reach or self._owns(sighting, own, reach):
                        yield sighting

    def edits(self, spans: Iterable[Span]) -> list[Edit]:
        """In JSON, only what lies in keys and values is overwritten, and never the punctuation between them."""
        edits = []
        for span in spans:
            if not self.is_json or len(span.star) > 1:
                edits.append(Edit(span, None))
                continue
            for field in self._fields_in(span.start, span.end):
                start, end = max(span.start, field.start), min(span.end, field.end)
                if field.kind == "number":
                    start, end = field.start, field.end
                if self.data[field.start : field.end] in (b"true", b"false", b"null") and field.kind == "word":
                    continue
                if end - start > (2 if field.kind == "number" else 0):
                    is_figure = self._keeps_figures and field.carries_a_figure(self.data, start, end)
                    edits.append(Edit(Span(start, end), field, not is_figure))
        return edits

    def cut_after(self, at: int, within: int) -> int | None:
        """Where the client cut a string short, if it did so less than `within` bytes of text after `at`."""
        field = next(self._fields_in(at - 1, at), None) if self.is_json else None
        if not field or field.kind != "string":
            return None
        cut = None
        if mark := _TRUNCATION.search(self.data, at, min(at + _LONGEST_ESCAPE * within + 64, field.end)):
            cut = mark.start()
        elif not TITLES.isdisjoint(field.path[-1:]):
            title = self.data[field.start : field.end]
            if ellipsis := _ELLIPSIS.search(title):
                cut = field.start + len(title[: ellipsis.start()].rstrip())
            elif len(unescaped(title).decode(errors="replace")) in _TITLE_LIMITS:
                cut = field.end
        return max(cut, at) if cut is not None and len(unescaped(self.data[at:cut])) < within else None

    def unfinished_string(self) -> Field | None:
        """The string in which the passage ends, if the client has not yet written the rest of it."""
        end = len(self.data)
        field = next(self._fields_in(end - 2, end), None) if self.is_json and end > 1 else None
        return field if field and field.is_unfinished and not self.data.endswith(b"\n") else None

    def with_stars(self, edits: Iterable[Edit]) -> "Passage":
        view, pieces, done = memoryview(self.data), list[bytes | memoryview](), 0
        for edit in sorted((edit for edit in edits if edit.is_allowed), key=lambda edit: edit.span):
            start, end, _ = edit.span
            pieces += [view[done:start], edit.stars[max(done - start, 0) :]]  # Edits can overlap.
            done = max(done, end)
        return Passage(b"".join([*pieces, view[done:]]), is_json=self.is_json, keeps_figures=self._keeps_figures)

    def _owns(self, sighting: Sighting, own: int, reach: int) -> bool:
        """Windows overlap, and a copy belongs to the one in which it starts."""
        spans = sighting.spans(sighting.at, sighting.at + OPENING)
        is_last = own + _WINDOW + reach >= len(self.data)
        return bool(spans) and own <= spans[0].start and (is_last or spans[0].start < own + _WINDOW)

    def _fields_in(self, start: int, end: int) -> Iterator[Field]:
        while start < end:
            if start not in self._line[0]:
                first, last = self.data.rfind(b"\n", 0, start) + 1, self.data.find(b"\n", start)
                last = len(self.data) if last < 0 else last
                self._line = range(first, last + 1), list(fields_of(self.data, first, last))
            line, fields = self._line
            number = bisect_left(fields, start + 1, key=lambda field: field.end)
            while number < len(fields) and fields[number].start < end:
                yield fields[number]
                number += 1
            start = line.stop


def passages(data: bytes, *, is_json: bool, keeps_figures: bool = False) -> Iterator[Passage]:
    """JSON is taken some lines at a time. In any other file, a copy can run over several lines."""
    start = 0
    while start < len(data):
        end = len(data)
        if is_json and end - start > _WINDOW:
            end = data.rfind(b"\n", start, start + _WINDOW) + 1 or data.find(b"\n", start) + 1 or end
        yield Passage(data[start:end], is_json=is_json, keeps_figures=keeps_figures)
        start = end


def opening_of(text: bytes) -> str:
    """Half of each of its first bytes: enough to find a text quickly, and too little to give it away."""
    return text[:OPENING].translate(_HALF_BYTES).decode()


def reach_of(length: int) -> int:
    """How many stored bytes a text of this length can be spread over, with escapes and colour codes."""
    return 4096 + 16 * length


def _places_of(openings: Collection[str], text: bytes) -> Iterator[tuple[str, int]]:
    halves = text.translate(_HALF_BYTES)
    if len(openings) <= _FEW_OPENINGS:
        return ((opening, at) for opening in openings for at in occurrences(opening.encode(), halves))
    import pyarrow as pa
    import pyarrow.compute as pc

    # One pass for all of them. It skips a match that overlaps another, so every place inside a match is tried.
    marked = pc.replace_substring_regex(pa.scalar(halves, pa.large_binary()), "|".join(openings), "X" * OPENING)
    tried = ((halves[at : at + OPENING].decode(), at) for at in occurrences(b"X", marked.as_py()))
    return ((opening, at) for opening, at in tried if opening in openings)


def occurrences(part: bytes, data: bytes) -> Iterator[int]:
    """Also those that overlap."""
    at = -1
    while (at := data.find(part, at + 1)) >= 0:
        yield at
