"""What `forget` must see to outside the current generation: it is removed, or else it is named."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

from ccetl.archive.leftovers import LeftoverCopy, leftovers
from ccetl.formats.registry import client_named
from ccetl.store import disk
from ccetl.store.cursor import Cursor
from ccetl.store.folder import WarehouseFolder
from ccetl.store.forgotten import Forgotten
from ccetl.store.location import recent_costs
from ccetl.store.sync_log import read_sync_log, rewrite_sync_log


def remove_traces(warehouse: WarehouseFolder, forgotten: Forgotten, files: Collection[Cursor]) -> None:
    """The state and the errors of past syncs give paths, and a path can give a project's name."""
    going = forgotten.going
    staying = [file for file in files if file.file_id not in going]
    words = _names_of(files) - _names_of(staying)

    def tells(text: str | None) -> bool:
        is_named = any(word in (text or "").replace("\\", "/") for word in words)
        return is_named or forgotten.masks.over_text(text) != text

    in_use = {folder for file in staying for folder in _folders_of(file.path)}
    places = {path: place for path, place in warehouse.facts().places.items() if path in in_use or not tells(path)}
    warehouse.remember(places=places)
    warehouse.hint(settled=None, unmendable=[])
    syncs = read_sync_log(warehouse)
    if any(tells(sync.error) for sync in syncs):
        blank = "The message named something that has been forgotten."
        rewrite_sync_log(warehouse, [replace(sync, error=blank) if tells(sync.error) else sync for sync in syncs])
    if forgotten.has_sessions:
        disk.delete(recent_costs(warehouse.root))  # The next sync works them out again.
    for spill in warehouse.root.glob("spill-*"):  # A killed query leaves it behind.
        disk.delete(spill)


def possible_holders(warehouse: WarehouseFolder) -> list[Path]:
    """The leftovers that cannot be deleted, and that hold something forgotten or cannot be shown not to."""
    generation = warehouse.generation()
    return [
        path
        for copy in leftovers(warehouse, generation)
        if copy.unexplained() or _predates(copy, generation.forgotten)
        for path in (copy.paths if copy.root == generation.root else [copy.root])
    ]


def _predates(copy: LeftoverCopy, forgotten: Forgotten) -> bool:
    return bool(forgotten.masks - copy.forgotten.masks) or any(map(forgotten.includes, copy.states))


def _names_of(files: Iterable[Cursor]) -> set[str]:
    names: set[str | None] = set()
    for file in files:
        names |= {file.session_id, file.cwd, file.path, client_named(file.client).project_folder_of(file)}
    # A session that ran in the root folder would otherwise match every path.
    return {name.replace("\\", "/") for name in names if name and len(name) > 1}


def _folders_of(path: str) -> list[str]:
    return [path, *(parent.as_posix() for parent in Path(path).parents)]
