"""Mends a generation in place: parts and markers from their parity, parity from the parts, metadata from its copy."""

from collections.abc import Iterator
from pathlib import Path

from ccetl.archive.structure import batch_damage, parity_damage
from ccetl.base.errors import DamageError
from ccetl.store import disk, markers
from ccetl.store.folder import WarehouseFolder
from ccetl.store.generation import FIRST_FORMAT_WITH_PARITY, Batch, Generation, widest
from ccetl.store.parity import Parity


def mend_in_place(warehouse: WarehouseFolder, generation: Generation) -> Iterator[str]:
    """Yields a sentence for each file that it mends. The lock must be held."""
    if generation.format < FIRST_FORMAT_WITH_PARITY:
        return
    for path in generation.lost_copies if generation.has_metadata else ():
        generation.metadata.write(generation.root)
        yield f"{path} was missing or unreadable, and has been written again from its copy."
    for batch in widest([*generation.marked_batches(), *generation.batches_with_parity()]):
        for path, content in restorable(generation, batch).items():
            was_missing = not path.exists()
            if not was_missing and _is_another_batchs(path, len(content)):
                warehouse.put_aside([path], generation.root)
            disk.make_folder(path.parent)
            disk.overwrite(path, content, draft=_draft_in(warehouse))
            yield f"{path} was {'missing' if was_missing else 'damaged'}, and has been mended from its parity."
        is_sound = generation.marker(batch).exists() and not next(batch_damage(generation, batch), None)
        if is_sound and parity_damage(generation, batch):
            paths = [*(generation.part(table, batch) for table in generation.parts_of(batch)), generation.marker(batch)]
            parity = generation.parity_of({path: path for path in paths})
            disk.make_folder(generation.parity(batch).parent)
            disk.overwrite(generation.parity(batch), parity.encoded(), draft=_draft_in(warehouse))
            yield f"{generation.parity(batch)} was damaged, and has been mended from the parts that it protects."


def restorable(generation: Generation, batch: Batch) -> dict[Path, bytes]:
    """The damaged files of a batch that its parity gives back, with their content, and the marker last."""
    if not (parity := Parity.read(generation.parity(batch), is_strict=False)):
        return {}
    restored, marker = parity.restore(generation.root), generation.marker(batch)
    if marker in restored and _is_sound_marker(marker):
        return {}  # The parity is of another batch with this name, as from a backup that was copied over it.
    if not marker.exists() and None in restored.values():
        return {}  # A marker would commit the batch, which is not all there.
    return {path: content for path, content in restored.items() if content is not None}


def _is_sound_marker(marker: Path) -> bool:
    try:
        markers.check(marker)
    except (DamageError, FileNotFoundError):
        return False
    return True


def _is_another_batchs(path: Path, right_size: int) -> bool:
    """A whole Parquet file of another length is no rot. It may be another machine's part, and the only copy."""
    content = disk.read(path)
    return len(content) != right_size and content.startswith(b"PAR1") and content.endswith(b"PAR1")


def _draft_in(warehouse: WarehouseFolder) -> Path:
    disk.make_folder(warehouse.scratch)
    return warehouse.scratch / "mended"
