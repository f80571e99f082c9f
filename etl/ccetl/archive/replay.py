"""Parses stored bytes again. Rebuild, upgrade, forget and merge are all this, with different files and targets."""

from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Protocol

from ccetl.archive.stored_bytes import StoredBytes
from ccetl.formats.split import MAX_LINE_BYTES
from ccetl.ingest.load.batch import BATCH_BYTES, BatchBuilder, without_garbage_collection
from ccetl.ingest.load.pool import worker_pool
from ccetl.ingest.load.tally import Tally
from ccetl.ingest.load.workers import workers_for
from ccetl.store.cursor import Cursor
from ccetl.store.generation import Generation, Staged


class Source(Protocol):
    cursors: dict[int, Cursor]

    def chunks(self, file_ids: Collection[int]) -> Iterator[tuple[Cursor, int, bytes]]: ...


def replay_all(stored: StoredBytes, file_ids: Collection[int], target: Generation, scratch: Path) -> None:
    """Parse some of a generation's files from their starts. What is damaged collects in `stored`."""
    starts = [unread(file) for file in stored.cursors.values() if file.file_id in file_ids]
    total = sum(stored.cursors[file_id].size for file_id in file_ids)
    if (jobs := workers_for(len(starts), total)) == 1:
        replay(stored, starts, target.commit, scratch)
        return
    # Files that were loaded together stay together, so that few parts are read by more than one worker.
    shares: list[list[Cursor]] = [[] for _ in range(jobs)]
    done = 0
    for start in starts:
        shares[done * jobs // (total + 1)].append(start)
        done += stored.cursors[start.file_id].size
    with worker_pool(jobs) as pool:
        for future in [pool.submit(_replay_share, stored, share, scratch) for share in shares if share]:
            batches, problems, short_files = future.result()
            stored.problems += problems
            stored.short_files |= short_files
            for staged in batches:
                target.commit(staged)


def _replay_share(
    stored: StoredBytes, starts: list[Cursor], scratch: Path
) -> tuple[list[Staged], list[str], dict[int, int]]:
    batches: list[Staged] = []
    replay(stored, starts, batches.append, scratch)
    return batches, stored.problems, stored.short_files


def unread(cursor: Cursor) -> Cursor:
    """The same file, with nothing of it stored. Until it is whole again, no sync can take it for unchanged."""
    return cursor._replace(size=0, offset=0, checksum=0, mtime_ns=0, carry="", revision=0)


@without_garbage_collection()
def replay(stored: Source, starts: Collection[Cursor], on_staged: Callable[[Staged], None], scratch: Path) -> Tally:
    """Bring each file from its cursor in `starts` up to all that `stored` has of it."""
    cursors = {cursor.file_id: cursor for cursor in starts}
    pending: dict[int, bytearray] = {}
    batch, tally = BatchBuilder(), Tally()

    def commit() -> BatchBuilder:
        on_staged(batch.stage(scratch))
        tally.add(batch.tally)
        return BatchBuilder()

    for file, offset, data in stored.chunks(cursors):
        cursor = cursors[file.file_id]
        held = pending.pop(file.file_id, bytearray())
        held += data[max(cursor.offset + len(held) - offset, 0) :]
        # Half of a line would be parsed in vain, at many times its size in memory, so it waits for the rest.
        may_wait = file.is_log and cursor.offset + len(held) < file.size and len(held) <= MAX_LINE_BYTES + 1
        length = held.rfind(b"\n") + 1 if may_wait else len(held)
        end = cursor.offset + length
        # A long unfinished value is parsed again only when it has doubled, which keeps the time linear.
        if end > cursor.size and (end == file.size or length >= 2 * (cursor.size - cursor.offset)):
            cursors[file.file_id] = moved = batch.add(cursor, bytes(memoryview(held)[:length]))
            del held[: moved.offset - cursor.offset]
        if held:
            pending[file.file_id] = held
        if batch.tally.bytes >= BATCH_BYTES:
            batch = commit()

    for file_id, cursor in cursors.items():
        file = stored.cursors[file_id]
        if (cursor.size, cursor.checksum) == (file.size, file.checksum):
            batch.update(
                cursor._replace(
                    path=file.path,
                    relative_path=file.relative_path,
                    is_current=cursor.is_current and file.is_current,
                    mtime_ns=file.mtime_ns,
                )
            )
    if batch.cursors:
        commit()
    return tally
