"""The resolved rows on disk. They can always be made again, so nothing here is flushed, and all is checked instead.

A segment holds the rows of whole families, in one part for each table. A manifest lists the live segments, the families
in them that a later segment has superseded, and the stored batches that it covers.
"""

import re
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ccetl.store import checksummed, disk
from ccetl.store.generation import Generation
from ccetl.store.markers import PartSize

FOLDER = "resolved"
# A query that has read a manifest may still open its parts: for this long, or until so many have followed it.
GRACE_SECONDS = 30
KEPT_MANIFESTS = 8


@dataclass
class Segment:
    name: str
    parts: dict[str, PartSize]
    log_bytes: int  # The size of the files that it was resolved from.
    has_every_table: bool
    superseded: list[int] = field(default_factory=list)
    superseded_log_bytes: int = 0


@dataclass
class Manifest:
    engine: str  # DuckDB's version, since its hashes link the families.
    steps: dict[str, list[str]]  # The SQL steps in order, with what each reads, which is slow to work out.
    batches: dict[str, int]
    segments: list[Segment]


class Cache:
    """Each version of the resolve SQL has a folder of its own, so parts with different columns never meet."""

    has_every_table = True

    def __init__(self, root: Path) -> None:
        self.root, self.manifests, self.segments = root, root / "manifests", root / "segments"

    def part(self, segment: Segment, table: str) -> Path:
        return self.segments / segment.name / f"{table}.parquet"

    def latest(self) -> Manifest | None:
        """None if there is none that can be read."""
        return self._read(names[-1]) if (names := _numbered(self.manifests)) else None

    def committed_at(self) -> float | None:
        """None if nothing was ever committed."""
        with suppress(IndexError, OSError):
            return (self.manifests / _numbered(self.manifests)[-1]).stat().st_mtime
        return None

    def is_intact(self, segments: Iterable[Segment], tables: Collection[str] | None = None) -> bool:
        parts = [
            (self.part(segment, name), size)
            for segment in segments
            for name, size in segment.parts.items()
            if tables is None or name in tables
        ]
        try:
            return all(PartSize.of(path, size.rows) == size for path, size in parts)
        except OSError:
            return False

    def next_name(self) -> str:
        return f"{1 + max(map(int, _numbered(self.manifests) + _numbered(self.segments)), default=0):08}"

    def add(self, draft: Path, segment: Segment) -> None:
        disk.make_folder(self.segments)
        disk.rename(draft, self.segments / segment.name)

    def commit(self, manifest: Manifest) -> None:
        disk.make_folder(self.manifests)
        disk.overwrite(self.manifests / self.next_name(), checksummed.dumps(vars(manifest)))

    def clear(self) -> None:
        """Deletes every manifest and segment, whatever state they are in."""
        for folder in (self.root.parent, self.root):
            if folder.is_file():
                disk.delete(folder)
        disk.delete(self.manifests)
        disk.delete(self.segments)

    def other_versions(self) -> list[Path]:
        """What other versions of the resolve SQL have left."""
        return [self.root.with_name(name) for name in disk.names_in(self.root.parent) if name != self.root.name]

    def expired(self) -> list[str]:
        """The manifests that no command can still be reading."""
        names = _numbered(self.manifests)
        for index, successor in enumerate(names[1 : max(len(names) - KEPT_MANIFESTS + 1, 0)]):
            if time.time() - (self.manifests / successor).stat().st_mtime < GRACE_SECONDS:
                return names[:index]
        return names[:-KEPT_MANIFESTS]

    def delete(self, manifests: Collection[str]) -> None:
        """Also deletes every segment that the other manifests do not list."""
        kept = set(_numbered(self.manifests)).difference(manifests)
        needed = {segment.name for earlier in map(self._read, kept) if earlier for segment in earlier.segments}
        for name in manifests:
            disk.delete(self.manifests / name)
        for name in set(_numbered(self.segments)) - needed:
            disk.delete(self.segments / name)

    def delete_damaged(self) -> None:
        """The shell opens every file here, so damage to one that is no longer live would still fail its queries."""
        *earlier, last = _numbered(self.manifests)
        manifests = {name: self._read(name) for name in (*earlier, last)}
        listed = {name: {it.name: it for it in manifest.segments} for name, manifest in manifests.items() if manifest}
        dead = {name: it for segments in listed.values() for name, it in segments.items() if name not in listed[last]}
        damaged = {name for name, segment in dead.items() if not self.is_intact([segment])}
        useless = [name for name in earlier if name not in listed or not damaged.isdisjoint(listed[name])]
        if useless or set(_numbered(self.segments)) - {*dead, *listed[last]}:
            self.delete(useless)

    def _read(self, name: str) -> Manifest | None:
        with suppress(OSError, KeyError, TypeError):
            if saved := checksummed.loads((self.manifests / name).read_bytes()):
                segments = [
                    Segment(**segment | {"parts": {table: PartSize(*size) for table, size in segment["parts"].items()}})
                    for segment in saved["segments"]
                ]
                return Manifest(saved["engine"], saved["steps"], saved["batches"], segments)
        return None


class SpendingCache(Cache):
    """What the newest calls spent, which takes a quarter of the work of resolving every table.

    It is a layer over the full cache, in a folder of its own. The full cache and the shell know nothing of it, and it
    is void as soon as the full cache gets another segment.
    """

    has_every_table = False

    def __init__(self, full: Cache) -> None:
        super().__init__(full.root / "spending")
        self.full = full

    def part(self, segment: Segment, table: str) -> Path:
        return self.full.part(segment, table) if segment.has_every_table else super().part(segment, table)

    def latest(self) -> Manifest | None:
        own, full = super().latest(), self.full.latest()
        return own if own and _full_segments(own) == _full_segments(full) else full

    def committed_at(self) -> float | None:
        return max(filter(None, (super().committed_at(), self.full.committed_at())), default=None)

    def next_name(self) -> str:
        return max(super().next_name(), self.full.next_name())  # The numbers of families are made from it.

    def commit(self, manifest: Manifest) -> None:
        super().commit(manifest)
        self.delete(self.expired())

    def clear(self) -> None:
        self.full.clear()
        super().clear()

    def delete_if_void(self) -> None:
        own, voided_at = super().latest(), self.full.committed_at()
        if own and voided_at and own != self.latest() and time.time() - voided_at >= GRACE_SECONDS:
            disk.delete(self.root)


def stored_batches(generation: Generation) -> dict[str, int]:
    """Each live batch with a hash of its parts, since one from a backup can have the name of another."""
    return {batch.name: generation.header_of(batch).digest for batch in generation.live_batches()}


def _full_segments(manifest: Manifest | None) -> dict[str, object]:
    return {it.name: it.parts for it in manifest.segments if it.has_every_table} if manifest else {}


def _numbered(folder: Path) -> list[str]:
    return [name for name in disk.names_in(folder) if re.fullmatch("[0-9]{8}", name)]
