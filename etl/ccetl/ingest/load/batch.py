"""Gathers the rows of one batch, from a source's bytes or from stored ones."""

import gc
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ccetl.formats.registry import client_named
from ccetl.formats.rows import Blob, Rows
from ccetl.ingest.load.tally import Tally
from ccetl.store.cursor import Cursor
from ccetl.store.generation import Staged

BATCH_BYTES = 16 << 20


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """Rows hold no cycles, and searching them for some takes a fifth of a load."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


class BatchBuilder:
    def __init__(self) -> None:
        self.tally = Tally()
        self.cursors: dict[int, Cursor] = {}
        self._rows = Rows()

    def add(self, cursor: Cursor, data: bytes) -> Cursor:
        """Take a file's bytes from `cursor.offset` on, which repeats any unfinished line, and move the cursor."""
        new = memoryview(data)[cursor.size - cursor.offset :]
        self.tally.bytes += len(new)
        self.tally.file_ids.add(cursor.file_id)
        grown = cursor._replace(size=cursor.offset + len(data), checksum=zlib.crc32(new, cursor.checksum))
        return self.update(self._add_log(grown, data) if cursor.is_log else self._add_side_file(grown, data))

    def update(self, cursor: Cursor) -> Cursor:
        self.cursors[cursor.file_id] = cursor = cursor._replace(revision=cursor.revision + 1)
        return cursor

    def stage(self, scratch: Path) -> Staged:
        from ccetl.store import parts

        self.tally.count(self._rows, self.cursors)
        return parts.stage(self._rows, list(self.cursors.values()), scratch)

    def _add_log(self, cursor: Cursor, data: bytes) -> Cursor:
        parsed = client_named(cursor.client).parse_log(
            data, file_id=cursor.file_id, path=cursor.path, offset=cursor.offset, carry=cursor.carry, rows=self._rows
        )
        offset = cursor.offset + parsed.length
        if offset < cursor.size:
            self._rows.blobs.append(Blob(cursor.file_id, offset, data[parsed.length :]))
        return cursor._replace(
            offset=offset,
            carry=parsed.carry,
            session_id=cursor.session_id or parsed.session_id,
            cwd=cursor.cwd or parsed.cwd,
            is_captured=parsed.is_capture,
        )

    def _add_side_file(self, cursor: Cursor, data: bytes) -> Cursor:
        if cursor.offset == 0:
            client_named(cursor.client).parse_side_file(data, file_id=cursor.file_id, path=cursor.path, rows=self._rows)
        self._rows.blobs.append(Blob(cursor.file_id, cursor.offset, data))
        return cursor._replace(offset=cursor.size)
