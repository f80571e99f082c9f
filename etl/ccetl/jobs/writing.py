"""The one way to change a warehouse: `with writing(warehouse, warn) as writer`.

Entering takes the lock, and finishes whatever a crash left half done. The caller then commits batches or switches to a
new generation. `publish` brings the cache and the shell's views up to date.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ccetl.archive.mending import mend_in_place
from ccetl.archive.structure import WAY_BACK, marker_damage, structural_damage
from ccetl.base.errors import DamageError, Warn
from ccetl.base.wording import counted
from ccetl.model.query.catalog import CatalogBusyError, is_catalog_open, refresh_catalog
from ccetl.model.query.versions import cache_in
from ccetl.model.resolve.freshness import Backlog, backlog_of, following_merges
from ccetl.model.resolve.news import News
from ccetl.store import disk
from ccetl.store.cache import Cache, SpendingCache
from ccetl.store.compaction import compact, delete_replaced, replaced_batches, small_stretches
from ccetl.store.folder import WarehouseFolder
from ccetl.store.forgotten import Forgotten
from ccetl.store.generation import FORMAT, Generation

if TYPE_CHECKING:
    from ccetl.archive.generations import NextGeneration
    from ccetl.archive.leftovers import LeftoverCopy

# Resolving more than this takes long enough to say so.
_LONG_BACKLOG_BYTES = 50 << 20


@contextmanager
def writing(
    warehouse: WarehouseFolder, warn: Warn, *, waits: bool = True, on_loss: Warn | None = None, recovers: bool = True
) -> Iterator["Writer"]:
    """`on_loss` hears of damage that could not be mended. Only `ccetl rebuild`, which asks first, needs no recovery."""
    warehouse.make_folder()
    if warehouse.generation_folders():
        warehouse.last_generation()  # A newer format is refused before anything is touched.
    with warehouse.lock(warn, waits=waits):
        writer = Writer(warehouse, warn, on_loss or warn)
        writer.clear_the_way()
        if recovers:
            writer.recover()
        yield writer
        writer.note_committed()
        disk.delete(warehouse.scratch)


class Writer:
    """Whoever holds one holds the lock."""

    def __init__(self, warehouse: WarehouseFolder, warn: Warn, on_loss: Warn) -> None:
        self.warehouse, self._warn, self._on_loss = warehouse, warn, on_loss
        self._unmarked: Path | None = None  # Where the parts went that had no marker.

    @property
    def generation(self) -> Generation:
        return self.warehouse.generation()

    def clear_the_way(self) -> None:
        """Leaves a current generation that has no uncommitted parts, and an empty scratch folder."""
        warehouse = self.warehouse
        warehouse.remember()
        if warehouse.generation_folders() and (generation := warehouse.last_generation()).unmarked_batches()[1]:
            self.mend()  # A batch that lacks only its marker gets it back.
            self._unmarked = warehouse.put_aside(generation.paths_of(generation.unmarked_batches()[1]), generation.root)
        disk.delete(warehouse.scratch)
        if not warehouse.sync_log.exists():
            disk.write(warehouse.sync_log, b"")
        if not warehouse.generation_folders():
            warehouse.adopt(warehouse.draft_generation(Forgotten()))

    def recover(self) -> None:
        """Leaves the current generation in today's format, and with all its markers."""
        generation = self.generation
        if generation.format < FORMAT or generation.lost_copies or marker_damage(generation):
            self.repair()
        self._take_in_unmarked()
        if self.warehouse.half_forgotten() or generation.format < FORMAT:
            self.publish()  # This deletes the older generation.

    def tidy(self) -> None:
        """Call this before a load, when the cache most likely covers every batch and so can follow their merging."""
        self._merge_small_batches()
        self._delete_replaced()

    def repair(self) -> None:
        """Mends whatever is damaged: from parity, and else by a rebuild, which can draw on backups and live logs.

        A rebuild that would lose bytes is made only if new logs could not be stored without it. Nothing is given up
        even then, since a generation that holds more than the current one is never deleted.
        """
        from ccetl.archive.generations import NextGeneration

        self.mend()
        old, warehouse = self.generation, self.warehouse
        damage = list(structural_damage(old))
        is_blocked = old.format < FORMAT or marker_damage(old, is_thorough=True) is not None
        if not is_blocked and damage in ([], warehouse.hints().unmendable):
            for what in damage[:1]:
                self._on_loss(str(DamageError(what)))
            return
        draft = NextGeneration(warehouse)
        if draft.losses and not is_blocked:
            warehouse.hint(unmendable=damage)
            self._on_loss(str(DamageError(damage[0])))
            return
        if old.format < FORMAT:
            self._warn(f"Upgrading the warehouse from format {old.format} to {FORMAT}.")
        else:
            self._warn(f"{damage[0]}, so the warehouse is being rebuilt.")
        for loss in draft.losses:
            self._on_loss(f"{loss}. Answers lack that much. See `ccetl verify`.")
        self.switch_to(draft, accept_loss=True)
        if old.format == FORMAT and not draft.losses:
            # What seems lost may be on its way from another machine, so the old generation is kept for now.
            disk.rename(old.root, aside := warehouse.new_aside_folder())
            self._warn(f"What it was made from is in {aside}, until `ccetl rebuild` clears that.")
            self.publish()

    def mend(self) -> None:
        for remark in mend_in_place(self.warehouse, self.warehouse.last_generation()):
            self._warn(remark)

    def switch_to(self, draft: "NextGeneration", *, accept_loss: bool = False) -> Generation:
        """The cache comes first: with no room for it, the new generation could answer nothing."""
        resolve_backlog(draft.new, cache_in(draft.new.root), self.warehouse.scratch)
        self._unmarked = None  # A new generation takes in all that was set aside.
        return draft.adopt(accept_loss=accept_loss)

    def resolve(self, cache: Cache, known: Backlog | None = None, news: News | None = None) -> None:
        """Brings a cache up to date. `known` is its backlog from before the lock was taken, which saves checking it."""
        generation = self.generation
        backlog = known if known and known.still_holds(generation, cache) else backlog_of(generation, cache)
        if not backlog:
            return
        sizes = (part.bytes for batch in backlog.pending for part in generation.parts_of(batch).values())
        if backlog.fault and cache.committed_at():
            self._warn(f"The cache of resolved rows {backlog.fault}, so it is being made again from the stored lines.")
        elif backlog.fault and cache.has_every_table and cache.other_versions():
            self._warn("The cache of resolved rows was made by another version of ccetl, so it is being made again.")
        elif cache.has_every_table and not news and sum(sizes) > _LONG_BACKLOG_BYTES:
            self._warn("The cache of resolved rows is being brought up to date from the stored lines.")
        resolve_backlog(generation, cache, self.warehouse.scratch, backlog, news)

    def publish(self, news: News | None = None, *, names_kept: bool = True) -> list["LeftoverCopy"]:
        """Brings the cache and the shell's views up to date, and then deletes what no view reads any more.

        Returns the older generations that are kept because they hold more than the current one.
        """
        self.note_committed()
        try:
            self.resolve(cache_in(self.generation.root), news=news)
        except DamageError:
            self.repair()
            self.resolve(cache_in(self.generation.root), news=news)
        cache = cache_in(self.generation.root)
        cache.delete_damaged()
        try:
            for problem in refresh_catalog(self.warehouse):
                self._warn(problem)
        except CatalogBusyError as error:
            self._warn(f"{error} Its views are out of date until a sync finds it closed.")
            return []
        for folder in cache.other_versions():
            disk.delete(folder)
        kept = self.release(self.warehouse.generation_folders()[:-1])
        for copy in kept if names_kept else ():
            lacking = f"It may hold what {self.generation.root.name} lacks."
            self._warn(f"{copy.root} is kept, and no view reads it. {lacking} {WAY_BACK}")
        return kept

    def release(self, folders: list[Path]) -> list["LeftoverCopy"]:
        """Deletes the folders that hold nothing more than the current generation, and returns the others."""
        if not folders:
            return []
        from ccetl.archive.leftovers import LeftoverCopy
        from ccetl.archive.proof import release

        return release(self.warehouse, [LeftoverCopy(folder) for folder in folders])

    def note_committed(self) -> None:
        """So that the loss of the last marker can be told from a commit that never happened."""
        generation = self.generation
        self.warehouse.hint(committed={generation.root.name: generation.live_batches()[-1].last})

    def _take_in_unmarked(self) -> None:
        """A kill leaves parts with no marker, and so does a copy that is not whole. Their logs may be gone by now."""
        if not (aside := self._unmarked):
            return
        from ccetl.archive.leftovers import LeftoverCopy
        from ccetl.archive.recovery import take_in_all

        generation = self.generation
        if files := take_in_all(generation, [LeftoverCopy(aside)], generation, self.warehouse.scratch):
            self._warn(f"Took in {counted(len(files), 'file')} from parts that had no marker.")
        if self.release([aside]):
            self._warn(f"Parts with no marker did not all check out, and are now in {aside}. A kill can leave such.")

    def _merge_small_batches(self) -> None:
        generation = self.generation
        try:
            if stretches := list(small_stretches(generation)):
                with following_merges(generation):
                    compact(generation, stretches, self.warehouse.scratch)
        except DamageError:
            self.repair()

    def _delete_replaced(self) -> None:
        """A shell finds its files by listing folders, so nothing that it could list is deleted while one is open."""
        generation = self.generation
        cache = cache_in(generation.root)
        SpendingCache(cache).delete_if_void()
        batches, manifests = replaced_batches(generation), cache.expired()
        if not (batches or manifests) or is_catalog_open(self.warehouse):
            return
        if manifests:
            cache.delete(manifests)
        if foreign := delete_replaced(self.warehouse, generation, batches):
            self._warn(
                f"Some batches are not those that were merged under their names. They are in {foreign}. {WAY_BACK}"
            )


def resolve_backlog(
    generation: Generation, cache: Cache, scratch: Path, backlog: Backlog | None = None, news: News | None = None
) -> None:
    from ccetl.model.resolve.job import resolve  # It imports duckdb, which a sync with nothing to do never needs.

    if backlog := backlog or backlog_of(generation, cache):
        resolve(generation, cache, backlog, scratch, news)
