"""Reads a file with what was forgotten taken out. It finds a forgotten text without knowing it, by its hash.

Nothing changes in length, and a stretch of a file comes out the same however the file is cut into stretches. A
cursor's checksum relies on both.
"""

import re
import secrets
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import blake2b
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from ccetl.store.cursor import Cursor
from ccetl.store.cutoffs import first_new_line, without_old_lines

if TYPE_CHECKING:
    from ccetl.store.passages import Edit, Passage, Sighting

SHORTEST = 6
TOKEN_CHARS = r"A-Za-z0-9_+/=.\-"
REST_OF_A_TOKEN = re.compile(rf"(?:\.?(?!\.)[{TOKEN_CHARS}])*".encode())  # Dots at its end are the sentence's.
_PIECE_BYTES = 4 << 20
_LONGEST_LINE = 256 << 20  # Of a longer one, a mask sees only this much on either side.


class Mask(NamedTuple):
    """A text, or a start of one. It gives away the length, and half of each of the first six bytes."""

    opening: str
    length: int
    cut_before: int  # Set for a start. It then stands for all copies that begin so, and are shorter than this.
    salt: str
    digest: str
    needs_cut: bool = False  # Such a copy must end where the client cut a text. Otherwise it ends with its token.

    @classmethod
    def of(cls, text: bytes, cut_before: int = 0, *, needs_cut: bool = False) -> "Mask":
        from ccetl.store.passages import opening_of

        salt = secrets.token_hex(16)
        return cls(opening_of(text), len(text), cut_before, salt, _digest(text, salt), needs_cut)

    def edits(self, passage: "Passage", sighting: "Sighting") -> list["Edit"]:
        """Empty unless a copy starts there."""
        text, start = sighting.reading.text, sighting.at
        end = start + self.length
        if _digest(text[start:end], self.salt) != self.digest:
            return []
        if self.needs_cut:
            spans = sighting.spans(start, end)
            cut = passage.cut_after(spans[-1].end, self.cut_before - self.length) if spans else None
            return [] if cut is None else passage.edits([*spans[:-1], spans[-1]._replace(end=cut)])
        if self.cut_before:
            rest = REST_OF_A_TOKEN.match(text, end, start + self.cut_before + 2)
            if not rest or (end := rest.end()) >= start + self.cut_before:
                return []
        return passage.edits(sighting.spans(start, end))


@dataclass(frozen=True)
class Masks:
    """They apply in order, so a file read through all of them equals one that was masked by each in its turn."""

    in_order: tuple[Mask, ...] = ()
    cutoffs: frozenset[tuple[str, int]] = frozenset()  # A session, and the time before which its lines are forgotten.

    def __bool__(self) -> bool:
        return bool(self.in_order or self.cutoffs)

    def __or__(self, other: "Masks") -> "Masks":
        return Masks(tuple(dict.fromkeys((*self.in_order, *other.in_order))), self.cutoffs | other.cutoffs)

    def __sub__(self, other: "Masks") -> "Masks":
        return Masks(tuple(mask for mask in self.in_order if mask not in other.in_order), self.cutoffs - other.cutoffs)

    def of_file(self, file: Cursor) -> "Masks":
        """Those that can change this file."""
        own = (pair for pair in self.cutoffs if pair[0] == file.session_id and file.is_log)
        return Masks(self.in_order, frozenset(own))

    @property
    def cutoff(self) -> int | None:
        """The latest, for the masks of one file."""
        return max((time for _, time in self.cutoffs), default=None)

    @property
    def reach(self) -> int:
        from ccetl.store.passages import reach_of

        return reach_of(max((max(mask.length, mask.cut_before) for mask in self.in_order), default=0))

    def read(self, content: BinaryIO, file: Cursor, start: int, end: int, size: int) -> bytes:
        """A stretch of a file of `size` bytes."""
        return b"".join(self.pieces(content, file, start, end, size))

    def pieces(self, content: BinaryIO, file: Cursor, start: int, end: int, size: int) -> Iterator[bytes]:
        """The same in pieces of a bounded size. The caller must not move in `content` between them."""
        own = self.of_file(file)
        first_new = None if own.cutoff is None else first_new_line(content, own.cutoff, size)
        while start < end:
            stop = min(start + _PIECE_BYTES, end)
            first, last = own._surroundings(content, file, start, stop, size) if own else (start, stop)
            content.seek(first)
            data = content.read(last - first)
            if own.cutoff is not None and first_new is not None:
                data = without_old_lines(data, first, file, own.cutoff, first_new)
            data = own.over(data, file, is_end=last == size)
            stop = min(last, end) if own and file.is_json else stop  # A long line is masked only once.
            for at in range(start, stop, _PIECE_BYTES):
                yield data[at - first : min(at + _PIECE_BYTES, stop) - first]
            start = stop

    def over_text(self, text: str | None) -> str | None:
        return text and self.over(text.encode()).decode(errors="replace") if self.in_order else text

    def over(self, data: bytes, file: Cursor | None = None, *, is_end: bool = False) -> bytes:
        """`is_end` says that the data reaches the end of the file, where a copy may be half written."""
        if not self.in_order:
            return data
        from ccetl.store.passages import passages

        is_json, is_log = (file.is_json, file.is_log) if file else (False, False)
        lines = passages(data, is_json=is_json, keeps_figures=is_log)
        return b"".join(self._masked(passage, is_end and is_log).data for passage in lines)

    def _masked(self, passage: "Passage", may_be_unfinished: bool) -> "Passage":
        """After each mask that finds something, the later ones look again: their texts may run into its stars."""
        unfinished, done = passage.unfinished_string() if may_be_unfinished else None, 0
        near: set[int] = set()
        while done < len(self.in_order):
            numbers, found = defaultdict(list), defaultdict[int, list["Edit"]](list)
            for number in range(done, len(self.in_order)):
                numbers[self.in_order[number].opening].append(number)
            for sighting in passage.sightings(numbers, self.reach, near):
                for number in numbers[sighting.opening]:
                    mask = self.in_order[number]
                    edits = mask.edits(passage, sighting)
                    if unfinished and not mask.needs_cut and len(sighting.reading.text) - sighting.at < mask.length:
                        edits = _half_written(passage, sighting, unfinished.start)
                    if any(edit.is_allowed for edit in edits):
                        found[number] += edits
            if not found:
                break
            near = {edit.span.start for edits in found.values() for edit in edits}
            passage, done = passage.with_stars(found[min(found)]), min(found) + 1
        return passage

    def _surroundings(self, content: BinaryIO, file: Cursor, start: int, end: int, size: int) -> tuple[int, int]:
        """What must be read to mask a stretch: in JSON whole lines, and elsewhere as far as a copy can reach."""
        if not file.is_json:
            return max(start - self.reach, 0) // 2 * 2, min(end + self.reach, size)
        first, step = start, 1
        while first > max(start - _LONGEST_LINE, 0):
            step = min(step * 16, _PIECE_BYTES, first)
            first = content.seek(first - step)
            if (line_end := content.read(step).rfind(b"\n")) >= 0:
                first += line_end + 1
                break
        content.seek(start)
        if end < size and (line_end := content.read(end - start).rfind(b"\n")) >= 0:
            return first, start + line_end + 1  # The rest starts the next stretch, so a long line is one of its own.
        content.seek(end - 1)
        return first, max(end - 1 + len(content.readline(min(size - end + 1, _LONGEST_LINE))), end)


def _half_written(passage: "Passage", sighting: "Sighting", string_start: int) -> list["Edit"]:
    """The hash cannot tell yet. If the rest shows it to be another text, the log is stored again as a new version."""
    spans = sighting.spans(sighting.at, len(sighting.reading.text))
    is_at_the_end = spans and spans[0].start >= string_start and spans[-1].end >= len(passage.data) - 1
    return passage.edits(spans) if is_at_the_end else []


def _digest(data: bytes, salt: str) -> str:
    return blake2b(data, digest_size=16, key=salt.encode()).hexdigest()
