"""Holds a generation's parts to what its markers say."""

from collections.abc import Iterator

from ccetl.errors import DamageError
from ccetl.store.generation import Batch, Generation, PartSize, widest


def structural_damage(generation: Generation, *, is_thorough: bool = True) -> Iterator[str]:
    """What is missing or altered. The quick check goes by the sizes of the parts, and reads none."""
    live = widest(generation.marked_batches())
    for gap in generation.gaps(live):
        yield f"The marker of batch {gap.name} is missing from {generation.marker(gap).parent}"
    for batch in live:
        try:
            if is_thorough:
                generation.cursors_of(batch)
            sizes = generation.parts_of(batch)
        except DamageError as error:
            yield error.what
            continue
        for table, size in sizes.items():
            try:
                _check_part(generation, table, batch, size, is_thorough)
            except DamageError as error:
                yield error.what


def _check_part(generation: Generation, table: str, batch: Batch, size: PartSize, is_thorough: bool) -> None:
    path = generation.part(table, batch)
    if not path.is_file():
        raise DamageError(f"The part {path} is missing")
    if path.stat().st_size != size.bytes or (is_thorough and PartSize.of(path, size.rows) != size):
        raise DamageError(f"The part {path} has been altered")
    if is_thorough:
        from ccetl.store import parts

        next(parts.row_groups(path, size.rows, columns=[]), None)
