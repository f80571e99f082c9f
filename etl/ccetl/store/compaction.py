"""Merges stretches of small batches, and clears away what no query can need any more."""

import time
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ccetl.base.errors import DamageError
from ccetl.store import disk
from ccetl.store.cursor import latest
from ccetl.store.folder import WarehouseFolder
from ccetl.store.generation import SCHEMA_BATCH, TABLES, Batch, Generation, Staged, cover_of
from ccetl.store.markers import PartSize

MIN_STRETCH_LENGTH = 16
SMALL_BATCH_BYTES = 2 << 20
# A query that listed its parts before a compaction has this long to open them.
GRACE_SECONDS = 30
_ROW_GROUP_BYTES = 32 << 20


def compact(generation: Generation, stretches: list[list[Batch]], scratch: Path) -> None:
    for stretch in stretches:
        generation.commit(_merge(generation, stretch, scratch), Batch(stretch[0].first, stretch[-1].last))


def replaced_batches(generation: Generation) -> list[Batch]:
    """The batches that a wider one was merged from, long enough ago that no query is still opening them."""
    marked = generation.marked_batches()
    others = sorted((generation.batches_with_parts() | set(marked)) - set(generation.live_batches()))
    # A batch's time runs from the first merge that took it in, however often that one has been merged since.
    merges = [batch for batch in marked if others and batch.first < batch.last]
    old = [batch for batch in merges if time.time() - generation.marker(batch).stat().st_mtime >= GRACE_SECONDS]
    return [batch for batch in others if any(merge != batch and merge.covers(batch) for merge in old)]


def delete_replaced(warehouse: WarehouseFolder, generation: Generation, replaced: list[Batch]) -> Path | None:
    """Delete each of them once the batch that it was merged into checks out.

    Another machine's batch can have the same name as one of them. Such are set aside, and the folder is returned.
    """
    live, foreign = generation.live_batches(), []
    for cover, batches in groupby(replaced, lambda batch: cover_of(batch, live)):
        if cover is None:
            continue
        try:
            merged = generation.replaced_by(cover)
            for table, size in generation.parts_of(cover).items():
                size.check(generation.part(table, cover))
        except DamageError:
            continue
        disk.barrier(generation.root)
        for batch in batches:
            paths = generation.paths_of([batch])
            if merged.issuperset(_digest(path) for path in paths if path != generation.parity(batch)):
                for path in paths:
                    disk.delete(path)
            else:
                foreign += paths
    return warehouse.put_aside(foreign, generation.root)


def small_stretches(generation: Generation) -> Iterator[list[Batch]]:
    live = [batch for batch in generation.live_batches() if batch != SCHEMA_BATCH]
    if len(live) < MIN_STRETCH_LENGTH:
        return
    sizes = {batch: sum(part.bytes for part in generation.parts_of(batch).values()) for batch in live}
    for is_small, batches in groupby(live, lambda batch: sizes[batch] < SMALL_BATCH_BYTES):
        stretch = list(batches)
        if is_small and len(stretch) >= MIN_STRETCH_LENGTH:
            yield stretch


def _merge(generation: Generation, stretch: list[Batch], scratch: Path) -> Staged:
    """Stream the row groups through, in order: replay relies on each file's bytes being stored in sequence."""
    import pyarrow as pa

    from ccetl.store import parts

    folder, sizes = parts.new_folder(scratch), {}
    replaced = [_digest(generation.marker(batch)) for batch in stretch]
    for batch in stretch:
        for table, part in generation.parts_of(batch).items():
            part.check(generation.part(table, batch))  # Or the damage would get a digest of its own.
            replaced.append(part.digest)
    # Carry forward the digests of inputs that are not yet deleted.
    waiting = {cover_of(batch, stretch) for batch in generation.batches_with_parts() - set(stretch)}
    replaced += [digest for batch in stretch if batch in waiting for digest in generation.replaced_by(batch)]
    for table in TABLES:
        counts = {batch: size.rows for batch in stretch if (size := generation.parts_of(batch).get(table))}
        if not counts:
            continue
        path = folder / f"{table}.parquet"
        with parts.part_writer(path, table) as writer:
            held: list[pa.Table] = []
            for batch, rows in counts.items():
                for group in parts.row_groups(generation.part(table, batch), rows):
                    held.append(group)
                    if sum(group.nbytes for group in held) >= _ROW_GROUP_BYTES:
                        writer.write_table(pa.concat_tables(held))
                        held.clear()
            if held:
                writer.write_table(pa.concat_tables(held))
        sizes[table] = PartSize.of(path, sum(counts.values()))
    cursors = latest(cursor for batch in stretch for cursor in generation.cursors_of(batch))
    return Staged(folder, sizes, list(cursors.values()), replaced)


def _digest(path: Path) -> int:
    return PartSize.of(path, 0).digest
