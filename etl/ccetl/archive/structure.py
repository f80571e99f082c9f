"""Holds a generation's parts to what its markers say."""

from collections.abc import Iterator

from ccetl.base.errors import DamageError
from ccetl.store import markers, metadata
from ccetl.store.folder import WarehouseFolder
from ccetl.store.generation import FIRST_FORMAT_WITH_PARITY, Batch, Generation, widest
from ccetl.store.markers import PartSize
from ccetl.store.parity import Parity
from ccetl.store.strays import strays_of

WAY_BACK = "Run `ccetl rebuild` to take it in."


def structural_damage(generation: Generation, *, is_thorough: bool = True) -> Iterator[str]:
    """What is missing or altered. The quick check goes by the sizes of the parts, and reads none."""
    if generation.root / metadata.FILE_NAME in generation.lost_copies:
        yield generation.lost_metadata
    live = widest(generation.marked_batches())
    for gap in generation.gaps(live):
        yield f"The marker of batch {gap.name} is missing from {generation.marker(gap).parent}"
    for batch in live:
        yield from batch_damage(generation, batch, is_thorough=is_thorough)


def marker_damage(generation: Generation, *, is_thorough: bool = False) -> str | None:
    """Without every marker, no log can be loaded. The quick check reads only their first lines."""
    try:
        for batch in generation.live_batches():
            markers.check(generation.marker(batch)) if is_thorough else generation.header_of(batch)
    except DamageError as error:
        return error.what
    return None


def batch_damage(generation: Generation, batch: Batch, *, is_thorough: bool = True) -> Iterator[str]:
    try:
        if is_thorough:
            markers.check(generation.marker(batch))
        sizes = generation.parts_of(batch)
    except DamageError as error:
        yield error.what
        return
    for table, size in sizes.items():
        try:
            size.check(generation.part(table, batch), is_thorough=is_thorough)
        except DamageError as error:
            yield error.what


def parity_damage(generation: Generation, batch: Batch) -> str | None:
    """For a batch whose marker is sound. A marker has the hash of each part, so it shows whose parity this is."""
    if generation.format < FIRST_FORMAT_WITH_PARITY:
        return None
    parity, marker = Parity.read(generation.parity(batch)), generation.marker(batch)
    protected = parity and parity.files.get(f"commits/{batch.name}")
    if protected and protected.digest == PartSize.of(marker, 0).digest:
        return None
    return f"The parity {generation.parity(batch)} is missing or altered"


def all_damage(generation: Generation, batch: Batch) -> list[str]:
    """Reads every byte of a batch, and of its parity."""
    return list(batch_damage(generation, batch)) or list(filter(None, [parity_damage(generation, batch)]))


def unread_in(warehouse: WarehouseFolder, generation: Generation) -> list[str]:
    """The parts in a generation that no view reads, and that no writer is busy with."""
    lost = warehouse.lost_markers(generation)
    return [f"Batch {batch.name} has parts in {generation.root} and no marker" for batch in lost] + [
        f"No view reads {path}, which may be another machine's copy" for path in strays_of(generation)
    ]


def left_out(warehouse: WarehouseFolder, generation: Generation) -> list[str]:
    """For commands that copy from the current commit alone, after which a user might delete the warehouse."""
    others = [f"No view reads {folder}" for folder in warehouse.side_folders() if folder != generation.root]
    advice = f"It was left out. `ccetl verify --warehouse {warehouse.root}` says whether it holds more."
    return [f"{what}. {advice}" for what in (*unread_in(warehouse, generation), *others)]


def lost_bytes_advice(warehouse: WarehouseFolder) -> str:
    return (
        f"Bytes of the logs are lost. If you have a backup, copy its gen-NNNN folder into {warehouse.set_aside} and "
        "run `ccetl rebuild`. Otherwise run `ccetl rebuild --accept-loss` to keep all that is sound."
    )
