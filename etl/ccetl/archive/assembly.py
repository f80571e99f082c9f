"""Files put together in a scratch folder from pieces in any order, checked, and masked where text is forgotten."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path

from ccetl.archive.stored_bytes import Piece
from ccetl.store import disk, parts
from ccetl.store.cursor import Cursor
from ccetl.store.masks import Masks

Pieces = Callable[[Collection[int]], Iterable[Piece]]  # Gives what it has of those files. A later piece prevails.


class Assembly:
    """`whole` maps each state that checks out to the same state with its forgotten text masked."""

    def __init__(self, states: Collection[Cursor], attempts: Sequence[Pieces], masks: Masks, scratch: Path) -> None:
        """A file that one attempt leaves short is made anew by the next, and the longest that checks out is kept."""
        self.folder = parts.new_folder(scratch)
        self.cursors: dict[int, Cursor] = {}  # What `chunks` gives: the state to reach, by the id that it is to have.
        self.whole: dict[Cursor, Cursor] = {}
        self._masks, self._origins = masks, dict[int, int]()
        self._longest = {state.file_id: state for state in sorted(states, key=lambda state: state.size)}
        self._paths: dict[int, Path] = {}
        for number, pieces in enumerate(attempts):
            if short := {file_id for file_id, state in self._longest.items() if state not in self.whole}:
                self._try(pieces, number, [state for state in states if state.file_id in short])

    def offer(self, state: Cursor, file_id: int) -> None:
        self.cursors[file_id], self._origins[file_id] = state._replace(file_id=file_id), state.file_id

    def begins_with(self, file: Cursor) -> bool:
        return self._sums([file], self._masks).get((file.file_id, file.size)) == file.checksum

    def chunks(self, file_ids: Collection[int]) -> Iterator[tuple[Cursor, int, bytes]]:
        for file_id in file_ids:
            for _, offset, data in self._read(self._origins[file_id], self.cursors[file_id].size, self._masks):
                yield self.cursors[file_id], offset, data

    def _try(self, pieces: Pieces, number: int, states: list[Cursor]) -> None:
        """The pieces may be from before the masking, from after it, or some of each."""
        earlier, paths = self._paths, {state.file_id: self.folder / f"{state.file_id}-{number}" for state in states}
        for file_id, offset, data in pieces(paths):
            if 0 <= offset < self._longest[file_id].size:
                disk.write_at(paths[file_id], offset, data)
        self._paths = paths
        plain = self._sums(states, Masks())
        masked = self._sums(states, self._masks) if self._masks else plain
        reached = {state.file_id: state.size for state in sorted(self.whole, key=lambda state: state.size)}
        gained = set()
        for state in states:
            key = state.file_id, state.size
            if state.size > reached.get(state.file_id, -1) and state.checksum in (plain.get(key), masked.get(key)):
                self.whole[state] = state._replace(checksum=masked[key], cwd=self._masks.over_text(state.cwd))
                gained.add(state.file_id)
        self._paths = earlier | {file_id: paths[file_id] for file_id in gained}

    def _sums(self, states: Iterable[Cursor], masks: Masks) -> dict[tuple[int, int], int]:
        lengths: dict[int, set[int]] = defaultdict(set)
        for state in states:
            lengths[state.file_id].add(state.size)
        pieces = (piece for file_id in lengths for piece in self._read(file_id, max(lengths[file_id]), masks))
        return checksums(pieces, lengths)

    def _read(self, file_id: int, size: int, masks: Masks) -> Iterator[Piece]:
        if (path := self._paths.get(file_id)) and path.exists():
            whole = path.stat().st_size
            with path.open("rb") as content:
                start = 0
                for data in masks.pieces(content, self._longest[file_id], 0, min(size, whole), whole):
                    yield file_id, start, data
                    start += len(data)


def checksums(pieces: Iterable[Piece], lengths: dict[int, set[int]]) -> dict[tuple[int, int], int]:
    """The CRC of each file's first so many bytes, by id and length. Each file's pieces must come in order."""
    sums = {(file_id, 0): 0 for file_id in lengths}
    ahead = {file_id: sorted(lengths[file_id] - {0}, reverse=True) for file_id in lengths}
    running = dict.fromkeys(lengths, 0)
    for file_id, offset, data in pieces:
        view = memoryview(data)
        while ahead[file_id] and (length := ahead[file_id][-1]) <= offset + len(view):
            sums[file_id, length] = running[file_id] = zlib.crc32(view[: length - offset], running[file_id])
            view, offset = view[length - offset :], ahead[file_id].pop()
        running[file_id] = zlib.crc32(view, running[file_id])
    return sums
