"""Merges runs of small batches, and clears away what no query can need any more."""

import time
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ccetl.errors import DamageError
from ccetl.store import disk
from ccetl.store.cursor import latest
from ccetl.store.generation import SCHEMA_BATCH, TABLES, Batch, Generation, PartSize, Staged, cover_of

MIN_RUN_LENGTH = 16
SMALL_BATCH_BYTES = 2 << 20
# A query that listed its parts before a compaction has this long to open them.
GRACE_SECONDS = 30
_ROW_GROUP_BYTES = 32 << 20


def compact(generation: Generation, scratch: Path) -> None:
    for run in _small_runs(generation):
        generation.commit(_merge(generation, run, scratch), Batch(run[0].first, run[-1].last))


def delete_replaced(generation: Generation) -> None:
    """Delete the batches that a wider one has replaced, once that one is old enough and its parts check out."""
    live = generation.live_batches()
    others = sorted((generation.batches_with_parts() | set(generation.marked_batches())) - set(live))
    for cover, batches in groupby(others, lambda batch: cover_of(batch, live)):
        if cover is None or time.time() - generation.marker(cover).stat().st_mtime < GRACE_SECONDS:
            continue
        if _is_sound(generation, cover):
            for batch in batches:
                for path in (generation.marker(batch), *(generation.part(table, batch) for table in TABLES)):
                    disk.delete(path)


def set_aside_uncommitted(generation: Generation, set_aside: Path) -> list[Batch]:
    """They are most likely what a kill left behind, but they are kept in case they are the only copy."""
    _, uncommitted = generation.unmarked_batches()
    for batch in uncommitted:
        folder = set_aside / f"{time.time_ns()}"
        for table in TABLES:
            if (path := generation.part(table, batch)).exists():
                disk.make_folder(folder / table)
                disk.rename(path, folder / table / path.name)
    return uncommitted


def _small_runs(generation: Generation) -> Iterator[list[Batch]]:
    live = [batch for batch in generation.live_batches() if batch != SCHEMA_BATCH]
    if len(live) < MIN_RUN_LENGTH:
        return
    sizes = {batch: sum(part.bytes for part in generation.parts_of(batch).values()) for batch in live}
    for is_small, batches in groupby(live, lambda batch: sizes[batch] < SMALL_BATCH_BYTES):
        run = list(batches)
        if is_small and len(run) >= MIN_RUN_LENGTH:
            yield run


def _merge(generation: Generation, run: list[Batch], scratch: Path) -> Staged:
    """Stream the row groups through, in order: replay relies on each file's bytes being stored in sequence."""
    import pyarrow as pa

    from ccetl.store import parts

    folder, sizes = parts.new_folder(scratch), {}
    for table in TABLES:
        counts = {batch: size.rows for batch in run if (size := generation.parts_of(batch).get(table))}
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
    cursors = latest(cursor for batch in run for cursor in generation.cursors_of(batch))
    return Staged(folder, sizes, list(cursors.values()))


def _is_sound(generation: Generation, batch: Batch) -> bool:
    try:
        parts = generation.parts_of(batch).items()
        return all(PartSize.of(generation.part(table, batch), size.rows) == size for table, size in parts)
    except (FileNotFoundError, DamageError):
        return False
