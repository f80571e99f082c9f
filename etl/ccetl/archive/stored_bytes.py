"""Reads the files back out of a generation. It needs only columns that every format has."""

import zlib
from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from ccetl.base.errors import DamageError
from ccetl.store import parts
from ccetl.store.cursor import Cursor, latest
from ccetl.store.generation import SCHEMA_BATCH, Batch, Generation, widest

BYTE_TABLES = ("events", "blobs")
Piece = tuple[int, int, bytes]  # A file's id, an offset in it, and the bytes from there.
Reader = Callable[..., Iterator[Any]]  # Gives some `columns` of a part, as Arrow tables.
_EVENT_COLUMNS = ["file_id", "byte_offset", "raw", "original", "line_end"]


class StoredBytes:
    """One commit's files. Reading goes on past damage, which collects in `holes`, `problems` and `short_files`."""

    def __init__(self, generation: Generation) -> None:
        self.generation = generation
        self.problems: list[str] = []
        orphans, _ = generation.unmarked_batches()
        batches = widest([SCHEMA_BATCH, *generation.marked_batches(), *orphans])
        self.batches = batches[1:]
        # The batches of which not even the files are known.
        self.holes = {gap: f"Batch {gap.name} is missing, marker and parts" for gap in generation.gaps(batches)}
        self._file_ids: dict[Batch, set[int]] = {}
        self.cursors = latest(cursor for batch in self.batches for cursor in self._cursors_of(batch))
        self.short_files: dict[int, int] = {}  # The bytes that could be read, where that is not all.

    def chunks(self, file_ids: Collection[int]) -> Iterator[tuple[Cursor, int, bytes]]:
        """Each file's bytes from its start, as (file, offset, data). Files are interleaved as they were loaded."""
        progress = dict.fromkeys(file_ids, (0, 0))
        for batch in self.batches:
            if self._file_ids[batch].isdisjoint(progress):
                continue
            for file_id, offset, data in self._pieces(batch, progress):
                size, checksum = progress[file_id]
                if offset == size:
                    progress[file_id] = size + len(data), zlib.crc32(data, checksum)
                    yield self.cursors[file_id], offset, data
                elif offset < size:
                    self.problems.append(f"Batch {batch.name} repeats bytes of {self.cursors[file_id].path}")
        for file_id, (size, checksum) in progress.items():
            if (size, checksum) != (self.cursors[file_id].size, self.cursors[file_id].checksum):
                self.short_files[file_id] = size

    def windows(self, file_ids: Collection[int], overlap: int) -> Iterator[tuple[Cursor, int, bytes]]:
        """As `chunks`, for a search: one that ends in mid-line has its last `overlap` bytes repeated by the next."""
        ends: dict[int, bytes] = {}
        for file, offset, data in self.chunks(file_ids):
            before = ends.pop(file.file_id, b"")
            window = before + data
            if offset + len(data) < file.size and not (file.is_log and data.endswith(b"\n")):
                ends[file.file_id] = window[-overlap:]
            yield file, offset - len(before), window

    def read_all(self) -> None:
        for _ in self.chunks(self.cursors):
            pass

    def damage(self) -> list[str]:
        """What is wrong with the bytes that have been read."""
        short = (self.shortfall(self.cursors[file_id]) for file_id in self.short_files)
        return [*self.holes.values(), *self.problems, *short]

    def shortfall(self, file: Cursor) -> str:
        whose = f"{file.path}, of the session {file.session_id}," if file.session_id else file.path
        if (size := self.short_files.get(file.file_id, 0)) == file.size:
            return f"The stored bytes of {whose} do not match their checksum"
        return f"The stored rows of {whose} break off after {size:,} of its {file.size:,} bytes"

    def check(self) -> None:
        if damage := self.damage():
            raise DamageError(damage[0])

    def _cursors_of(self, batch: Batch) -> list[Cursor]:
        """The marker and `stored.files` each have them, so either can be lost."""
        try:
            cursors = self.generation.cursors_of(batch)
        except (DamageError, FileNotFoundError):
            try:
                cursors = cursors_in(self.generation.part("files", batch))
            except DamageError as error:
                self.holes[batch] = f"{error.what}, and so is its marker"
                cursors = []
        self._file_ids[batch] = {cursor.file_id for cursor in cursors}
        return cursors

    def _pieces(self, batch: Batch, wanted: Collection[int]) -> Iterator[Piece]:
        for table in BYTE_TABLES:
            path = self.generation.part(table, batch)
            try:
                for file_id, offset, data in pieces_in(path, wanted) if path.exists() else ():
                    # Of a log's unfinished last lines, only the latest is still a part of it.
                    if table == "events" or not (file := self.cursors[file_id]).is_log or _is_tail(file, offset, data):
                        yield file_id, offset, data
            except DamageError as error:
                self.problems.append(error.what)


def cursors_in(files_part: Path) -> list[Cursor]:
    try:
        return [Cursor.from_saved(row) for group in parts.row_groups(files_part) for row in group.to_pylist()]
    except TypeError as error:
        raise DamageError(f"The part {files_part} is not a list of files") from error


def pieces_in(part: Path, wanted: Collection[int] | None = None, read: Reader | None = None) -> Iterator[Piece]:
    """The bytes in a part of `events` or `blobs`, of some files or of all."""
    read = read or partial(parts.row_groups, part)
    if part.parent.name == "events":
        yield from _event_pieces(read, wanted)
        return
    for group in read(columns=["file_id", "byte_offset", "data"]):
        pieces = zip(*(column.to_pylist() for column in group.columns), strict=True)
        yield from (piece for piece in pieces if wanted is None or piece[0] in wanted)


def _is_tail(file: Cursor, offset: int, data: bytes) -> bool:
    return (offset, offset + len(data)) == (file.offset, file.size)


def _event_pieces(read: Reader, wanted: Collection[int] | None) -> Iterator[Piece]:
    """Stretches of rows that follow one another in one file, joined."""
    for group in read(columns=_EVENT_COLUMNS):
        columns = [parts.as_bytes(group[name]) if name == "raw" else group[name].to_pylist() for name in _EVENT_COLUMNS]
        for file_id, rows in groupby(zip(*columns, strict=True), lambda row: row[0]):
            if wanted is not None and file_id not in wanted:
                continue
            start = end = 0
            pieces: list[bytes] = []
            for _, offset, raw, original, line_end in rows:
                if offset != end and pieces:
                    yield file_id, start, b"".join(pieces)
                    pieces = []
                start = start if pieces else offset
                pieces.append((raw if original is None else original) + line_end)
                end = offset + len(pieces[-1])
            yield file_id, start, b"".join(pieces)
