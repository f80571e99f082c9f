"""Which places a sync or a question reads, and under which label."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from ccetl.base.host.paths import real_path
from ccetl.formats.registry import CLIENTS, usual_places
from ccetl.store.cursor import Cursor
from ccetl.store.folder import WarehouseFolder

LOST_FACTS = "Both copies of the warehouse's warehouse.json are missing or unreadable"


def sources_in_force(paths: Sequence[Path], warehouse: WarehouseFolder) -> list[Path]:
    """The paths that were given, else config.toml's, else the usual places and all that has been synced from."""
    if named := paths or warehouse.config().sources:
        return [Path(os.path.expanduser(path)).absolute() for path in named]
    return _with_remembered(usual_places(), warehouse)


def own_sources(warehouse: WarehouseFolder) -> list[Path]:
    """What a question reads: only where a sync has looked before, whatever the environment now says."""
    if named := warehouse.config().sources:
        return list(named)
    watched = [Path(path) for path, place in warehouse.facts().places.items() if place["is_usual"]]
    usual = [place for place in usual_places() if any(map(Path(real_path(place)).is_relative_to, watched))]
    return _with_remembered(usual, warehouse)


def watch_usual_places(warehouse: WarehouseFolder) -> None:
    """So that a question finds a client's first log, and the folder that it makes for a new session."""
    roots = [root for client in CLIENTS.values() if not client.configured_places() for root in client.session_roots()]
    places = [*roots, *(place for place in usual_places() if not any(map(place.is_relative_to, roots)))]
    warehouse.remember(places=warehouse.facts().with_places(list(map(real_path, places)), is_usual=True))


def give_label(warehouse: WarehouseFolder, places: Iterable[Path], label: str) -> None:
    warehouse.remember(places=warehouse.facts().with_places(list(map(real_path, places)), label=label))


def label_of(place: Path, paths_by_source: dict[Path, list[str]], cursors: Sequence[Cursor]) -> str | None:
    """That of the latest file from a place. A place inside it may have another."""
    root, listed = real_path(place) + "/", set(paths_by_source[place])
    others = (real_path(other) + "/" for other in paths_by_source)
    inner = tuple(other for other in others if other != root and other.startswith(root))
    for cursor in reversed(cursors):
        is_within = cursor.path.startswith(root) or cursor.path in listed
        if is_within and not cursor.is_merged and not f"{cursor.path}/".startswith(inner):
            return cursor.source
    return None


def home_of(warehouse: WarehouseFolder) -> str:
    """A copy has another path or inode, and another user or machine another home. A laptop's name would not last."""
    inodes = (folder.stat().st_ino for folder in (warehouse.root, Path.home()) if folder.exists())
    return " ".join(map(str, (*inodes, warehouse.root)))


def is_at_home(warehouse: WarehouseFolder) -> bool:
    """Whether this is the very warehouse that was last synced, and no backup, copy or other machine's."""
    return warehouse.facts().home == home_of(warehouse)


def _with_remembered(places: Iterable[Path], warehouse: WarehouseFolder) -> list[Path]:
    by_real_path = {real_path(place): place.absolute() for place in places}
    return list(({known: Path(known) for known in warehouse.facts().sources} | by_real_path).values())
