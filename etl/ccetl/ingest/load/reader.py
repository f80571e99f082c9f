"""Reads the new bytes of source files into a staged batch. This is what a worker runs."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, NamedTuple

from xxhash import xxh3_64_intdigest

from ccetl.base.host.paths import was_deleted
from ccetl.formats.registry import client_named
from ccetl.formats.split import MAX_LINE_BYTES
from ccetl.ingest.load.batch import BATCH_BYTES, BatchBuilder, without_garbage_collection
from ccetl.ingest.load.content import open_content, size_of
from ccetl.ingest.load.tally import Tally
from ccetl.store.cursor import Cursor
from ccetl.store.generation import Staged
from ccetl.store.masks import Masks

_CHECK_BYTES = 4096


class Task(NamedTuple):
    """Bring one file up to `size`, its length when it was listed."""

    cursor: Cursor
    size: int
    fingerprint: int  # Shows whether it is still the file that was planned for.
    masks: Masks
    replaces: Cursor | None = None  # The file that this path held before.

    @property
    def new_bytes(self) -> int:
        return self.size - self.cursor.size


@dataclass
class Loaded:
    staged: Staged | None = None
    tally: Tally = field(default_factory=Tally)
    unfinished: list[Task] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)
    is_stale: bool = False  # A file changed under the plan, and is left for the next sync.


@without_garbage_collection()
def load_tasks(tasks: list[Task], scratch: Path) -> Loaded:
    batch, loaded = BatchBuilder(), Loaded()
    for task in tasks:
        try:
            piece = _read_piece(task)
        except OSError as error:
            piece = None
            if not was_deleted(task.cursor.path, error):
                loaded.unreadable[task.cursor.path] = str(error.strerror)
        if piece is None:
            loaded.is_stale = True
            continue
        cursor, data = piece
        cursor = batch.update(cursor) if data is None else batch.add(cursor, data)
        if task.replaces:
            batch.update(task.replaces._replace(is_current=False))
        if cursor.size < task.size:
            # A compressed file's time is all that shows it to be loaded, so that is saved with the last piece.
            revision = batch.update(cursor._replace(mtime_ns=0)).revision
            loaded.unfinished.append(task._replace(cursor=cursor._replace(revision=revision), replaces=None))
    if batch.cursors:
        loaded.staged, loaded.tally = batch.stage(scratch), batch.tally
    return loaded


def _read_piece(task: Task) -> tuple[Cursor, bytes | None] | None:
    cursor = task.cursor
    is_compressed = cursor.is_log and client_named(cursor.client).is_compressed(cursor.path)
    with open_content(cursor.path, is_compressed=is_compressed, keep=True) as file:
        if size_of(file) < task.size or fingerprint_of(file, task.size) != task.fingerprint:
            return None
        if cursor.revision and not task.new_bytes:
            return cursor, None
        end = _end_of_piece(file, cursor, task.size)
        data = task.masks.read(file, cursor, cursor.offset, end, task.size)
        return (cursor, data) if cursor.offset + len(data) == end else None


def _end_of_piece(file: BinaryIO, cursor: Cursor, size: int) -> int:
    """The first end of a line after a batch's worth, unless the line is too long to be parsed anyway."""
    # Reading at least as much as is pending keeps a long unfinished value from costing quadratic time.
    end = cursor.size + max(BATCH_BYTES, cursor.size - cursor.offset)
    limit = min(size, cursor.offset + MAX_LINE_BYTES + BATCH_BYTES)
    if cursor.is_log and end < limit:
        file.seek(end)
        end += len(file.readline(limit - end))
    return min(end, limit)


def fingerprint_of(file: BinaryIO, size: int) -> int:
    length = min(size, _CHECK_BYTES)
    file.seek(0)
    head = file.read(length)
    file.seek(size - length)
    return xxh3_64_intdigest(head + file.read(length))
