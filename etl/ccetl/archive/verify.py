"""`ccetl verify`: check markers, parts, row counts and every stored byte. It changes nothing."""

from collections.abc import Iterator
from dataclasses import dataclass

from ccetl.archive.stored_bytes import StoredBytes
from ccetl.errors import DamageError
from ccetl.store import parts
from ccetl.store.generation import Batch, Generation, PartSize, widest
from ccetl.store.warehouse import Warehouse


@dataclass
class Verdict:
    batches: int
    files: int
    bytes: int
    problems: list[str]
    advice: str | None
    notes: list[str]


def verify(warehouse: Warehouse) -> Verdict:
    generation = warehouse.generation()
    stored = StoredBytes(generation)
    stored.read_all()
    losses = stored.damage()
    problems = list(dict.fromkeys([*structural_damage(generation), *losses]))
    advice = "No byte of the logs is lost. Run `ccetl rebuild` to mend this." if problems else None
    if losses:
        advice = (
            "Bytes of the logs are lost. Bring the named files back from a backup if you have one. Otherwise run "
            "`ccetl rebuild --accept-loss` to keep all that is sound, and `ccetl sync` to reload the logs that remain."
        )
    _, uncommitted = generation.unmarked_batches()
    notes = [f"Batch {batch.name} is not committed. The next sync sets it aside." for batch in uncommitted]
    if warehouse.set_aside.is_dir() and any(warehouse.set_aside.iterdir()):
        notes.append(f"{warehouse.set_aside} holds parts that no view reads. Delete it once you miss nothing.")
    size = sum(cursor.size for cursor in stored.cursors.values())
    return Verdict(len(stored.batches), len(stored.cursors), size, problems, advice, notes)


def structural_damage(generation: Generation, *, is_thorough: bool = True) -> Iterator[str]:
    """What is missing or altered. The quick check goes by the sizes of the parts, and reads none."""
    live = widest(generation.marked_batches())
    for gap in generation.gaps(live):
        yield f"The marker of batch {gap.name} is missing from {generation.marker(gap).parent}"
    for batch in live:
        try:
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
        next(parts.row_groups(path, size.rows, columns=[]), None)
