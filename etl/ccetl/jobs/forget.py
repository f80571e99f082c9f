"""`ccetl forget`: remove whole sessions from the disk, or mask a text in all of them, for good."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from ccetl.archive.forgetting.removal import Removal
from ccetl.archive.forgetting.sessions import Selection
from ccetl.archive.forgetting.text import FoundSecrets, Text, check_counts, copies_left
from ccetl.archive.forgetting.traces import possible_holders, remove_traces
from ccetl.archive.generations import NextGeneration
from ccetl.archive.leftovers import leftovers
from ccetl.archive.recovery import take_in_all
from ccetl.archive.stored_bytes import StoredBytes
from ccetl.base.errors import CcetlError, Warn
from ccetl.base.wording import counted
from ccetl.jobs.writing import Writer, writing
from ccetl.model.query.catalog import CatalogBusyError, holding_catalog, is_catalog_open
from ccetl.share.export.record import may_hold_text
from ccetl.store.folder import WarehouseFolder

Order = Selection | FoundSecrets | Text


def forget(warehouse: WarehouseFolder, order: Order, confirm: Callable[[Removal], bool], warn: Warn) -> Removal | None:
    """Returns what was removed, which is empty if that had all been done before, or None if it was not confirmed."""
    warehouse.generation()
    try:
        with writing(warehouse, warn) as writer, ExitStack() as held:
            if is_catalog_open(warehouse):
                raise CatalogBusyError(warehouse.catalog)
            generation = writer.generation
            # Leftovers may hold some of what goes, and can be deleted only when the rest of them is in the tables.
            if files := take_in_all(generation, leftovers(warehouse, generation), generation, warehouse.scratch):
                warn(f"Took in {counted(len(files), 'file')} that the tables lacked.")
            writer.publish(names_kept=False)
            # An open shell would keep the old generation from being deleted.
            held.enter_context(holding_catalog(warehouse))
            stored = StoredBytes(writer.generation)
            removal = order.plan(warehouse, stored)
            removal = replace(removal, written=_written(warehouse, only_text=bool(removal.needles)))
            if not removal.is_empty:
                if not confirm(removal):
                    return None
                _remove(writer, removal, stored)
                writer.publish(names_kept=False)
                if removal.needles:
                    removal = replace(removal, left=copies_left(removal, writer.generation))
            writer.release(warehouse.aside_folders())
            return replace(removal, holders=possible_holders(warehouse))
    except CatalogBusyError as error:
        raise CcetlError(f"{error} Close it and try again. Nothing was changed.") from error


def _remove(writer: Writer, removal: Removal, stored: StoredBytes) -> None:
    warehouse = writer.warehouse
    draft = NextGeneration(warehouse, forgetting=removal.forgotten)
    if removal.needles and not (draft.recovered or draft.losses):
        check_counts(stored.generation, draft.new, warehouse)
    # These go first: after the switch, a run that finishes an interrupted one would not know of them.
    remove_traces(warehouse, removal.forgotten, stored.cursors.values())
    writer.switch_to(draft)


def _written(warehouse: WarehouseFolder, *, only_text: bool) -> list[str]:
    facts = warehouse.facts()
    exports = [place for place in facts.exports if not only_text or may_hold_text(place)]
    return [place for place in (*exports, *facts.pages) if "://" in place or Path(place).exists()]
