"""Makes the next generation from the stored bytes. Rebuild, upgrade and forget are all this."""

from collections.abc import Callable, Iterable

from ccetl.archive.leftovers import LeftoverCopy, leftovers
from ccetl.archive.masking import MaskedBytes
from ccetl.archive.proof import unheld
from ccetl.archive.recovery import salvage, take_in_all
from ccetl.archive.replay import replay, replay_all, unread
from ccetl.archive.stored_bytes import StoredBytes
from ccetl.base.errors import DamageError
from ccetl.store.cursor import Cursor
from ccetl.store.folder import WarehouseFolder
from ccetl.store.forgotten import Forgotten
from ccetl.store.generation import Generation


class NextGeneration:
    """A generation in scratch, made from the current one and from whatever the leftovers add to it."""

    def __init__(
        self, warehouse: WarehouseFolder, *, into: WarehouseFolder | None = None, forgetting: Forgotten | None = None
    ) -> None:
        self._into, self._old = into or warehouse, warehouse.last_generation()
        stored, others, scratch = StoredBytes(self._old), leftovers(warehouse, self._old), self._into.scratch
        tombstones = self._old.forgotten | (forgetting or Forgotten())
        for copy in others:
            tombstones |= copy.forgotten
        self.new = self._into.draft_generation(tombstones)
        staying = stored.cursors.keys() - (forgetting.going if forgetting else ())
        masked = MaskedBytes(stored, staying, tombstones.masks - self._old.forgotten.masks, scratch)
        replay_all(stored, staying - masked.changed, self.new, scratch)
        starts = [unread(file) for file in masked.cursors.values() if file.file_id in masked.changed]
        replay(masked, starts, self.new.commit, scratch)
        # Damaged files, and batches with no marker, are tried again with the help of the other copies.
        retried = [LeftoverCopy(self._old.root)] if stored.damage() or any(self._old.unmarked_batches()) else []
        self.recovered = take_in_all(self._old, [*retried, *others], self.new, scratch)
        self.losses = losses(warehouse, stored, lambda states: unheld(states, self.new))
        self._short = [stored.cursors[file_id] for file_id in stored.short_files]

    def adopt(self, *, accept_loss: bool = False) -> Generation:
        """Read it back, and only then make it current."""
        if self.losses and not accept_loss:
            raise DamageError(self.losses[0])
        if self.losses:
            salvage(list(unheld(self._short, self.new)), LeftoverCopy(self._old.root), self.new, self._into.scratch)
        copy = StoredBytes(self.new)
        copy.read_all()
        copy.check()
        self.new.record_lineage(self._old)
        return self._into.adopt(self.new)


def losses(
    warehouse: WarehouseFolder, stored: StoredBytes, lacking: Callable[[list[Cursor]], Iterable[Cursor]]
) -> list[str]:
    """The damage that no other copy mends. `stored` has been read, and `lacking` picks the states that no copy has."""
    generation, holes = stored.generation, stored.holes
    wanted = [stored.cursors[file_id] for file_id in stored.short_files]
    # Nothing says what a lost batch held, unless it was a copy of a generation that is still there.
    for folder in warehouse.side_folders() if holes and (lineage := generation.metadata.lineage) else ():
        if lineage and generation.was_made_from(folder) and not (parent := StoredBytes(Generation(folder))).holes:
            holes = {batch: words for batch, words in holes.items() if batch.last > lineage["last_batch"]}
            wanted += parent.cursors.values()
    lost = {file.file_id: file for file in lacking(wanted)} if wanted else {}
    return [*holes.values(), *(stored.shortfall(file) for file in lost.values())]
