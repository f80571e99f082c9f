"""`ccetl forget`: remove whole sessions from the disk, or mask a text in all of them, for good."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ccetl.archive.forgetting.removal import Removal
from ccetl.archive.forgetting.sessions import Selection
from ccetl.archive.forgetting.text import FoundSecrets, Text, check_counts
from ccetl.archive.forgetting.traces import possible_holders, remove_traces
from ccetl.archive.generations import NextGeneration
from ccetl.archive.leftovers import LeftoverCopy, leftovers
from ccetl.archive.proof import release
from ccetl.archive.recovery import take_in_all
from ccetl.archive.stored_bytes import StoredBytes
from ccetl.base.errors import CcetlError, Warn
from ccetl.base.wording import counted
from ccetl.jobs.upkeep import finish_writing, prepare_for_writing, switch_to
from ccetl.model.query.catalog import CatalogBusyError, open_catalog
from ccetl.share.export.record import may_hold_text
from ccetl.store.folder import WarehouseFolder

Order = Selection | FoundSecrets | Text


def forget(warehouse: WarehouseFolder, order: Order, confirm: Callable[[Removal], bool], warn: Warn) -> Removal | None:
    """Returns what was removed, which is empty if that had all been done before, or None if it was not confirmed."""
    warehouse.generation()
    try:
        # Holding the catalog keeps a shell from pinning the old generation, which has to be deleted.
        with warehouse.lock(warn), open_catalog(warehouse, warn):
            generation = prepare_for_writing(warehouse, warn)
            # Leftovers may hold some of what goes, and can be deleted only when the rest of them is in the tables.
            if files := take_in_all(generation, leftovers(warehouse, generation), generation, warehouse.scratch):
                warn(f"Took in {counted(len(files), 'file')} that the tables lacked.")
            finish_writing(warehouse, warn, names_kept=False)
            stored = StoredBytes(generation)
            removal = order.plan(warehouse, stored)
            removal = replace(removal, written=_written(warehouse, only_text=bool(removal.forgotten.masks)))
            if not removal.is_empty:
                if not confirm(removal):
                    return None
                _remove(warehouse, removal, stored)
                finish_writing(warehouse, warn, names_kept=False)
            release(warehouse, [LeftoverCopy(folder) for folder in warehouse.aside_folders()])
            return replace(removal, holders=possible_holders(warehouse))
    except CatalogBusyError as error:
        raise CcetlError(f"{error} Close it and try again. Nothing was changed.") from error


def _remove(warehouse: WarehouseFolder, removal: Removal, stored: StoredBytes) -> None:
    draft = NextGeneration(warehouse, forgetting=removal.forgotten)
    if removal.forgotten.masks and not (draft.recovered or draft.losses):
        check_counts(stored.generation, draft.new, warehouse)
    # These go first: after the switch, a run that finishes an interrupted one would not know of them.
    remove_traces(warehouse, removal.forgotten, stored.cursors.values())
    switch_to(draft, warehouse)


def _written(warehouse: WarehouseFolder, *, only_text: bool) -> list[str]:
    state = warehouse.state()
    exports = [place for place in state.exports if not only_text or may_hold_text(place)]
    return [place for place in (*exports, *state.pages) if "://" in place or Path(place).exists()]
