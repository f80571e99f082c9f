"""One complete set of parts and markers. A batch exists from the moment that its marker has its name."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from ccetl.base.errors import DamageError
from ccetl.formats.rows import Rows
from ccetl.store import disk, markers, metadata
from ccetl.store.cursor import Cursor, latest, plain_name
from ccetl.store.forgotten import Forgotten
from ccetl.store.markers import PartSize
from ccetl.store.metadata import Metadata, Parent
from ccetl.store.parity import Parity

FORMAT = 4
FIRST_FORMAT_WITH_PARITY = 4
# `files` is renamed first, so that even a batch that a crash cut short says whose bytes it holds.
TABLES = ("files", *(table.name for table in fields(Rows)))
DRAFT_MARKER = "marker"
BATCH_NAME = re.compile(r"(\d{8})-(\d{8})")


class Batch(NamedTuple):
    """A range of batch numbers. Compaction commits a wider one, which makes those inside it dead."""

    first: int
    last: int

    @property
    def name(self) -> str:
        return f"{self.first:08}-{self.last:08}"

    def covers(self, other: "Batch") -> bool:
        return self.first <= other.first and other.last <= self.last

    def overlaps(self, other: "Batch") -> bool:
        return self.first <= other.last and other.first <= self.last


# Its parts have no rows. They give each table its columns, and keep the shell's globs from being empty.
SCHEMA_BATCH = Batch(0, 0)


@dataclass(frozen=True)
class Staged:
    """A batch's parts, written in a scratch folder, one `<table>.parquet` each."""

    folder: Path
    parts: dict[str, PartSize]
    cursors: list[Cursor]
    replaced: list[int] = field(default_factory=list)  # The digests of the markers and parts that it was merged from.


class Generation:
    def __init__(self, root: Path, known_last: int = 0) -> None:
        """`known_last` is a batch number that is known to have been committed, which shows a lost last marker."""
        copies = {root / name: metadata.read_metadata(root / name, FORMAT) for name in metadata.COPIES}
        saved = metadata.agreed([copy for copy in copies.values() if copy])
        self.lost_copies = [path for path, copy in copies.items() if copy is None]
        self.root, self.has_metadata, self.metadata = root, saved is not None, saved or Metadata(FORMAT)
        self.format, self.forgotten = self.metadata.format, self.metadata.forgotten
        self._known_last = max(known_last, self.metadata.lineage["last_batch"] if self.metadata.lineage else 0)
        self._last_number: int | None = None

    @classmethod
    def create(cls, root: Path, schemas: Staged, forgotten: Forgotten) -> "Generation":
        for folder in (
            root,
            root / "commits",
            root / "parity",
            root / "data",
            *(root / "data" / table for table in TABLES),
        ):
            disk.make_folder(folder)
        disk.flush_folder(root / "data")
        Metadata(FORMAT, forgotten).write(root)
        generation = cls(root)
        generation.commit(schemas, SCHEMA_BATCH)
        return generation

    @property
    def lost_metadata(self) -> str:
        return f"{self.root / metadata.FILE_NAME} is missing or unreadable"

    def record_lineage(self, parent: "Generation") -> None:
        for batch in widest(parent.marked_batches())[-1:]:
            digest = xxh3_64_intdigest(parent.marker(batch).read_bytes())
            lineage = Parent(marker=batch.name, digest=digest, last_batch=self.live_batches()[-1].last)
            self.metadata._replace(lineage=lineage).write(self.root)

    def was_made_from(self, folder: Path) -> bool:
        if not (lineage := self.metadata.lineage) or not (marker := folder / "commits" / lineage["marker"]).is_file():
            return False
        return xxh3_64_intdigest(marker.read_bytes()) == lineage["digest"]

    def paths_of(self, batches: Iterable[Batch]) -> list[Path]:
        """The parity files, markers and parts that exist, in the order in which to delete them."""
        paths = ((self.parity(it), self.marker(it), *(self.part(table, it) for table in TABLES)) for it in batches)
        return [path for group in paths for path in group if path.exists()]

    def part(self, table: str, batch: Batch) -> Path:
        return self.root / "data" / table / f"{batch.name}.parquet"

    def marker(self, batch: Batch) -> Path:
        return self.root / "commits" / batch.name

    def parity(self, batch: Batch) -> Path:
        return self.root / "parity" / batch.name

    def marked_batches(self) -> list[Batch]:
        return _batches_in([self.root / "commits"], suffix="")

    def batches_with_parity(self) -> list[Batch]:
        return _batches_in([self.root / "parity"], suffix="")

    def batches_with_parts(self) -> set[Batch]:
        return set(_batches_in([self.root / "data" / table for table in TABLES], suffix=".parquet"))

    def live_batches(self) -> list[Batch]:
        # A listing made while a sync commits can show a marker and miss the one before it.
        for _ in range(3):
            live = widest(self.marked_batches())
            if not (missing := self.gaps(live)):
                return live
        raise DamageError(f"The marker of batch {missing[0].name} is missing from {self.root / 'commits'}")

    def gaps(self, batches: list[Batch]) -> list[Batch]:
        """The committed numbers that `batches`, which are in order, leave out."""
        starts = [0, *(batch.last + 1 for batch in batches)]
        ends = [*(batch.first - 1 for batch in batches), self._known_last]
        return [Batch(start, end) for start, end in zip(starts, ends, strict=True) if start <= end]

    def unmarked_batches(self) -> tuple[list[Batch], list[Batch]]:
        """Those with parts that no marker accounts for: the ones that have lost it, and the ones that never had one."""
        with_parts = self.batches_with_parts()
        live = widest(self.marked_batches())
        unmarked = sorted(batch for batch in with_parts - set(live) if not cover_of(batch, live))
        gaps = self.gaps(live) if live else unmarked
        orphans = [batch for batch in unmarked if any(map(batch.overlaps, gaps))]
        return orphans, [batch for batch in unmarked if batch not in orphans]

    def header_of(self, batch: Batch) -> markers.Header:
        return markers.read_header(f"{self.root}/commits/{batch.name}")  # A Path would take longer than the read.

    def parts_of(self, batch: Batch) -> dict[str, PartSize]:
        return self.header_of(batch).parts

    def cursors_of(self, batch: Batch) -> list[Cursor]:
        return markers.read_cursors(self.marker(batch))

    def replaced_by(self, batch: Batch) -> set[int]:
        return markers.read_replaced(self.marker(batch))

    def cursors(self) -> dict[int, Cursor]:
        return latest(cursor for batch in self.live_batches() for cursor in self.cursors_of(batch))

    def cursors_for(self, mtimes: Mapping[str, int]) -> dict[int, Cursor]:
        """The cursors that a load of some files needs, given their paths and times of change.

        These are the cursors of those paths, and of any namesake of a changed file, since that may have been moved.
        Only the markers that mention them are read, so the work does not grow with the history.
        """
        headers, cursors_of = {batch: self.header_of(batch) for batch in self.live_batches()}, cache(self.cursors_of)

        def mentioning(values: Iterable[str | int]) -> list[Cursor]:
            keys = set(map(markers.index_key, values))
            return [file for batch in headers if headers[batch].mentions_any(keys) for file in cursors_of(batch)]

        def latest_states(files: Iterable[Cursor]) -> dict[int, Cursor]:
            ids = {file.file_id for file in files}
            return latest(file for file in mentioning(ids) if file.file_id in ids)

        at_paths = latest_states(file for file in mentioning(mtimes) if file.path in mtimes)
        unchanged = {
            file.path for file in at_paths.values() if file.is_current and file.mtime_ns == mtimes.get(file.path)
        }
        names = set(map(plain_name, mtimes.keys() - unchanged))
        return latest_states(file for file in mentioning(names) if plain_name(file.path) in names) | at_paths

    def commit(self, staged: Staged, batch: Batch | None = None) -> None:
        """Commit as the next batch, or as a range that replaces the batches inside it."""
        if batch is None:
            number = 1 + (self.live_batches()[-1].last if self._last_number is None else self._last_number)
            batch, self._last_number = Batch(number, number), number
        drafts = {
            self.part(table, batch): staged.folder / f"{table}.parquet" for table in TABLES if table in staged.parts
        }
        marker, parity = staged.folder / DRAFT_MARKER, staged.folder / "parity"
        disk.write(marker, markers.encode(staged.parts, staged.cursors, staged.replaced))
        with disk.create(parity) as file:
            file.write(self.parity_of(drafts | {self.marker(batch): marker}).encoded())
        # Flushing here, and not where they were written, lets a worker go on while the disk catches up.
        for draft in (*drafts.values(), parity):
            disk.flush(draft)
        for target, draft in (drafts | {self.parity(batch): parity}).items():
            disk.rename(draft, target)
        disk.barrier(self.root)
        disk.rename(marker, self.marker(batch))
        disk.delete(staged.folder)

    def parity_of(self, files: Mapping[Path, Path]) -> Parity:
        """`files` maps each place in this generation to the file that has its content."""
        return Parity.of({place.relative_to(self.root).as_posix(): file for place, file in files.items()})


def widest(batches: Iterable[Batch]) -> list[Batch]:
    """Those that no other covers, in order."""
    live: list[Batch] = []
    for batch in sorted(batches, key=lambda batch: (batch.first, -batch.last)):
        if not live or batch.last > live[-1].last:
            live.append(batch)
    return live


def cover_of(batch: Batch, live: list[Batch]) -> Batch | None:
    index = bisect_right(live, batch.first, key=lambda wide: wide.first) - 1
    return live[index] if index >= 0 and live[index].covers(batch) else None


def _batches_in(folders: list[Path], *, suffix: str) -> list[Batch]:
    names = {name for folder in folders if folder.is_dir() for name in os.listdir(folder)}
    return sorted(filter(None, (_batch_named(name.removesuffix(suffix)) for name in names if name.endswith(suffix))))


@lru_cache(maxsize=1 << 14)
def _batch_named(name: str) -> Batch | None:
    return Batch(int(match[1]), int(match[2])) if (match := BATCH_NAME.fullmatch(name)) else None
