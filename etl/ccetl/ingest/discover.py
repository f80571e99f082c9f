"""Lists the files under the sources, each once. It opens none but those that many sessions share."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from ccetl.base.host.paths import native, real_path, was_deleted
from ccetl.formats.registry import CLIENTS, owner_of, shares_in

_NAME = attrgetter("name")


class Found(NamedTuple):
    path: str  # Absolute, with links resolved and forward slashes.
    root: str
    size: int
    mtime_ns: int
    seen_at: str  # The same through any linked folders, whose names show the layout.
    client: str | None = None  # The client whose own folder it lies in.
    is_named: bool = False  # The user named this very file, so its suffix does not matter.


@dataclass
class Listing:
    files: dict[str, Found] = field(default_factory=dict)
    paths_by_source: dict[Path, list[str]] = field(default_factory=dict)
    unreadable: dict[str, str] = field(default_factory=dict)
    guesses: list[str] = field(default_factory=list)  # Warnings about folders that were read only in part.


def list_files(sources: Iterable[Path], *, skip: Path) -> Listing:
    listing = Listing()
    inodes: dict[tuple[int, int], str] = {}
    roots = {source: real_path(source) for source in sources}
    for source, root in roots.items():
        paths = listing.paths_by_source.setdefault(source, [])
        for found, stat in _walk(root, _seen_at(source), real_path(skip), listing):
            # Hard links share an inode. Windows lists every file with inode 0.
            first = inodes.setdefault((stat.st_dev, stat.st_ino), found.path) if stat.st_ino else found.path
            for file in _as_stored(found if first == found.path else found._replace(path=first), listing):
                paths.append(file.path)
                if first == found.path and (found.is_named or file.path not in listing.files):
                    listing.files[file.path] = file
    return listing


def unless_deleted(path: str, error: OSError) -> dict[str, str]:
    """Why a path is unreadable. Clients delete their logs at any time, and that is no error."""
    return {} if was_deleted(path, error) else {path: str(error.strerror)}


def _as_stored(found: Found, listing: Listing) -> list[Found]:
    try:
        shares = shares_in(found.path)
    except OSError as error:
        listing.unreadable |= unless_deleted(found.path, error)
        return []
    if shares is None:
        return [found]
    return [
        found._replace(path=path, seen_at=path, size=len(data), mtime_ns=mtime_ns)
        for path, (data, mtime_ns) in shares.items()
    ]


def _seen_at(source: Path) -> str:
    is_log_folder = any(client.is_log_folder(source.name) for client in CLIENTS.values())
    return f"{real_path(source.parent)}/{source.name}" if is_log_folder else real_path(source)


def _walk(root: str, seen_root: str, skip: str, listing: Listing) -> Iterable[tuple[Found, os.stat_result]]:
    if os.path.isfile(native(root)):
        stat = os.stat(native(root))
        yield Found(root, os.path.dirname(root), stat.st_size, stat.st_mtime_ns, root, is_named=True), stat
        return
    folders: list[tuple[str, str, str | None]] = [(root, seen_root, None)]
    visited = {skip}
    while folders:
        folder, seen_folder, client = folders.pop()
        if folder in visited:
            continue
        visited.add(folder)
        entries = _entries(folder, listing)
        if owned := owner_of(folder, entries):
            owner, wanted = owned
            listing.guesses += filter(None, [owner.explain_guess(folder, entries)])
            client, entries = owner.name, {name: entries[name] for name in wanted if name in entries}
        for entry in entries.values():
            try:
                path = real_path(entry.path) if entry.is_symlink() else f"{folder}/{entry.name}"
                if entry.is_dir():
                    folders.append((path, f"{seen_folder}/{entry.name}", client))
                elif entry.is_file():
                    stat = entry.stat()
                    # A link to a file is judged by its target, or one in a session's folder could store anything.
                    seen_at = path if entry.is_symlink() else f"{seen_folder}/{entry.name}"
                    yield Found(path, seen_root, stat.st_size, stat.st_mtime_ns, seen_at, client), stat
            except OSError as error:
                listing.unreadable |= unless_deleted(f"{folder}/{entry.name}", error)


def _entries(folder: str, listing: Listing) -> dict[str, os.DirEntry[str]]:
    try:
        with os.scandir(native(folder)) as scan:
            # macOS leaves a `._` twin beside each file on foreign disks.
            return {entry.name: entry for entry in sorted(scan, key=_NAME) if entry.name[:2] != "._"}
    except OSError as error:
        listing.unreadable |= unless_deleted(folder, error)
        return {}
