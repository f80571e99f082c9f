"""One complete set of parts and markers. A batch exists from the moment that its marker has its name."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, fields
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import orjson
from xxhash import xxh3_64, xxh3_64_hexdigest, xxh3_64_intdigest

from ccetl.base.errors import DamageError
from ccetl.formats.rows import Rows
from ccetl.store import disk, metadata
from ccetl.store.cursor import Cursor, latest
from ccetl.store.metadata import Forgotten, Metadata, Parent
from ccetl.store.shapes import has_shape

FORMAT = 3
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


class PartSize(NamedTuple):
    rows: int
    bytes: int
    digest: int = 0

    @classmethod
    def of(cls, path: Path, rows: int) -> "PartSize":
        digest = xxh3_64()
        with path.open("rb") as file:
            while data := file.read(1 << 20):
                digest.update(data)
            return cls(rows, file.tell(), digest.intdigest())

    def check(self, path: Path, *, is_thorough: bool = True) -> None:
        """Raises unless the part is as it was written. The quick check goes by its length."""
        if not path.is_file():
            raise DamageError(f"The part {path} is missing")
        if path.stat().st_size != self.bytes or (is_thorough and self.of(path, self.rows) != self):
            raise DamageError(f"The part {path} has been altered")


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
        for folder in (root, root / "commits", root / "data", *(root / "data" / table for table in TABLES)):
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
        """The markers and parts that exist."""
        paths = ((self.marker(batch), *(self.part(table, batch) for table in TABLES)) for batch in batches)
        return [path for group in paths for path in group if path.exists()]

    def part(self, table: str, batch: Batch) -> Path:
        return self.root / "data" / table / f"{batch.name}.parquet"

    def marker(self, batch: Batch) -> Path:
        return self.root / "commits" / batch.name

    def marked_batches(self) -> list[Batch]:
        return _batches_in(self.root / "commits", suffix="")

    def batches_with_parts(self) -> set[Batch]:
        return {batch for table in TABLES for batch in _batches_in(self.root / "data" / table, suffix=".parquet")}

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

    def parts_of(self, batch: Batch) -> dict[str, PartSize]:
        return read_sizes(self.marker(batch))

    def cursors_of(self, batch: Batch) -> list[Cursor]:
        return read_cursors(self.marker(batch))

    def replaced_by(self, batch: Batch) -> set[int]:
        return set(_marker_line(self.marker(batch), 2, list[int]))

    def cursors(self) -> dict[int, Cursor]:
        return latest(cursor for batch in self.live_batches() for cursor in self.cursors_of(batch))

    def commit(self, staged: Staged, batch: Batch | None = None) -> None:
        """Commit as the next batch, or as a range that replaces the batches inside it."""
        if batch is None:
            number = 1 + (self.live_batches()[-1].last if self._last_number is None else self._last_number)
            batch, self._last_number = Batch(number, number), number
        sizes = {table: list(size) for table, size in staged.parts.items()}
        cursors = [Cursor._fields, *map(tuple, staged.cursors)]  # As a table, since a load reads them all.
        disk.write(staged.folder / DRAFT_MARKER, b"\n".join(map(_with_digest, (sizes, cursors, staged.replaced))))
        drafts = {table: staged.folder / f"{table}.parquet" for table in TABLES if table in staged.parts}
        # Flushing here, and not where they were written, lets a worker go on while the disk catches up.
        for draft in drafts.values():
            disk.flush(draft)
        for table, draft in drafts.items():
            disk.rename(draft, self.part(table, batch))
        disk.barrier(self.root)
        disk.rename(staged.folder / DRAFT_MARKER, self.marker(batch))
        disk.delete(staged.folder)


def read_sizes(marker: Path) -> dict[str, PartSize]:
    """A marker's first line, which is all that a query needs."""
    # Every command reads every marker, so the shape is checked here, which is quicker than by its annotation.
    sizes = _marker_line(marker, 0, dict)
    if not all(type(size) is list and list(map(type, size)) == [int, int, int] for size in sizes.values()):
        raise DamageError(f"The marker {marker} is unreadable")
    return {table: PartSize(*size) for table, size in sizes.items()}


def read_cursors(marker: Path) -> list[Cursor]:
    saved = _marker_line(marker, 1, list)
    try:
        if saved[:1] == [list(Cursor._fields)]:
            return list(map(Cursor._make, saved[1:]))
        return [Cursor.from_saved(cursor) for cursor in saved]  # Formats 1 and 2 name each value.
    except TypeError as error:
        raise DamageError(f"The marker {marker} is unreadable") from error


def _with_digest(value: object) -> bytes:
    """Each line has its own, since a query reads only the first."""
    return (content := orjson.dumps(value)) + b"\t" + _digest(content)


def _digest(content: bytes) -> bytes:
    return xxh3_64_hexdigest(content).encode()


def _marker_line(marker: Path, number: int, shape: object) -> Any:
    with marker.open("rb") as file:
        content, _, digest = next(islice(file, number, None), b"").removesuffix(b"\n").partition(b"\t")
    with suppress(orjson.JSONDecodeError):
        # Formats 1 and 2 have no digest.
        if digest in (b"", _digest(content)) and has_shape(saved := orjson.loads(content), shape):
            return saved
    raise DamageError(f"The marker {marker} is unreadable")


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


def _batches_in(folder: Path, *, suffix: str) -> list[Batch]:
    names = os.listdir(folder) if folder.is_dir() else []
    matches = (BATCH_NAME.fullmatch(name.removesuffix(suffix)) for name in names if name.endswith(suffix))
    return sorted(Batch(int(match[1]), int(match[2])) for match in matches if match)
