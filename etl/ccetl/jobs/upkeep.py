"""What every command that writes does first and last, under the lock. It finishes whatever a crash left half done."""

from pathlib import Path
from typing import TYPE_CHECKING

from ccetl.archive.structure import WAY_BACK
from ccetl.base.errors import DamageError, Warn
from ccetl.base.wording import counted
from ccetl.model.query.catalog import CatalogBusyError, refresh_catalog
from ccetl.model.resolve.freshness import following_merges
from ccetl.model.resolve.news import News
from ccetl.model.resolve.upkeep import update_cache
from ccetl.store import disk
from ccetl.store.cache import Cache, stored_batches
from ccetl.store.compaction import compact, delete_replaced, small_stretches
from ccetl.store.folder import WarehouseFolder
from ccetl.store.generation import FORMAT, Generation
from ccetl.store.metadata import Forgotten

if TYPE_CHECKING:
    from ccetl.archive.generations import NextGeneration
    from ccetl.archive.leftovers import LeftoverCopy


def clear_the_way(warehouse: WarehouseFolder) -> Path | None:
    """Leaves a current generation with no uncommitted parts in it. Returns the folder that they went to."""
    aside = None
    if warehouse.generation_folders():
        generation = warehouse.last_generation()
        aside = warehouse.put_aside(generation.paths_of(generation.unmarked_batches()[1]), generation.root)
    disk.delete(warehouse.scratch)
    if not warehouse.sync_log.exists():
        disk.write(warehouse.sync_log, b"")
    if not warehouse.generation_folders():
        warehouse.adopt(warehouse.draft_generation(Forgotten()))
    return aside


def prepare_for_writing(warehouse: WarehouseFolder, warn: Warn) -> Generation:
    """The current generation, with all its markers, and in today's format."""
    aside = clear_the_way(warehouse)
    generation = warehouse.generation()
    if generation.format < FORMAT:
        warn(f"Upgrading the warehouse from format {generation.format} to {FORMAT}.")
        return remade(warehouse, warn)
    for path in generation.lost_copies:
        generation.metadata.write(generation.root)
        warn(f"{path} was missing or unreadable, and has been written again from its copy.")
        generation = warehouse.generation()
    if foreign := delete_replaced(warehouse, generation):
        warn(f"Some batches are not the ones that were merged under their names. They are in {foreign}. {WAY_BACK}")
    if expired := Cache.of(generation).expired():
        Cache.of(generation).delete(expired)
    if aside:
        _adopt_unmarked(warehouse, generation, aside, warn)
    return generation


def mend_markers(warehouse: WarehouseFolder, warn: Warn) -> list[str]:
    """Rebuilds if a marker is missing or garbled, and returns the losses."""
    if not warehouse.generation_folders():
        return []
    generation, losses = warehouse.generation(), list[str]()
    try:
        stored_batches(generation)
    except DamageError as error:
        from ccetl.archive.leftovers import LeftoverCopy
        from ccetl.archive.proof import holds_more

        warn(f"{error.what}, so the warehouse is being rebuilt.")
        clear_the_way(warehouse)
        # A marker may be on its way from another machine, so nothing is deleted.
        if not holds_more(LeftoverCopy(generation.root), remade(warehouse, losses.append)):
            disk.rename(generation.root, aside := warehouse.new_aside_folder())
            warn(f"What it was made from is in {aside}, until `ccetl rebuild` clears that.")
    return losses


def switch_to(draft: "NextGeneration", warehouse: WarehouseFolder, *, accept_loss: bool = False) -> Generation:
    """The cache comes first: with no room for it, the new generation could answer nothing."""
    update_cache(warehouse, None, None, draft.new)
    return draft.adopt(accept_loss=accept_loss)


def remade(warehouse: WarehouseFolder, warn: Warn, into: WarehouseFolder | None = None) -> Generation:
    """Damage must not keep new logs out. Nothing is given up, since a generation that holds more is never deleted."""
    from ccetl.archive.generations import NextGeneration

    draft = NextGeneration(warehouse, into=into)
    for loss in draft.losses:
        warn(f"{loss}. Answers lack that much. See `ccetl verify`.")
    return draft.adopt(accept_loss=True)


def finish_writing(
    warehouse: WarehouseFolder, warn: Warn, *, names_kept: bool = True, news: News | None = None
) -> list["LeftoverCopy"]:
    """Returns the older generations that are kept because they hold more than the current one."""
    generation = warehouse.generation()
    is_new = generation.root.name not in warehouse.state().committed
    note_committed(warehouse, generation)
    update_cache(warehouse, None if is_new else warn, news)
    merge_small_batches(warehouse, generation, warn)
    disk.delete(warehouse.scratch)
    try:
        for problem in refresh_catalog(warehouse):
            warn(problem)
    except CatalogBusyError as error:
        warn(f"{error} Its views are out of date until a sync finds it closed.")
        return []
    # Only now does nothing point at them.
    kept = _release(warehouse, warehouse.generation_folders()[:-1])
    for copy in kept if names_kept else ():
        warn(f"{copy.root} is kept, and no view reads it. It may hold what {generation.root.name} lacks. {WAY_BACK}")
    return kept


def note_committed(warehouse: WarehouseFolder, generation: Generation) -> None:
    warehouse.remember(committed={generation.root.name: generation.live_batches()[-1].last})


def merge_small_batches(warehouse: WarehouseFolder, generation: Generation, warn: Warn) -> None:
    try:
        if stretches := list(small_stretches(generation)):
            with following_merges(generation):
                compact(generation, stretches, warehouse.scratch)
    except DamageError as error:
        warn(f"Small batches were not merged. {error}")


def _adopt_unmarked(warehouse: WarehouseFolder, generation: Generation, aside: Path, warn: Warn) -> None:
    """A kill leaves parts with no marker, and so does a copy that is not whole. Their logs may be gone by now."""
    from ccetl.archive.leftovers import LeftoverCopy
    from ccetl.archive.recovery import take_in_all

    if files := take_in_all(generation, [LeftoverCopy(aside)], generation, warehouse.scratch):
        warn(f"Took in {counted(len(files), 'file')} from parts that had no marker.")
    if _release(warehouse, [aside]):
        warn(f"Parts with no marker did not all check out, and are now in {aside}. A kill in mid-commit leaves such.")


def _release(warehouse: WarehouseFolder, folders: list[Path]) -> list["LeftoverCopy"]:
    if not folders:
        return []
    from ccetl.archive.leftovers import LeftoverCopy
    from ccetl.archive.proof import release

    return release(warehouse, [LeftoverCopy(folder) for folder in folders])
