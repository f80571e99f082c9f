"""The resolved rows on disk. They can always be made again, so nothing here is flushed, and all is checked instead.

A segment holds the rows of whole families, in one part for each table. A commit lists the live segments, the families
in them that a later segment has superseded, and the stored batches that it covers.

What was spent takes a quarter of the work of all the tables, so it can run ahead: a *spending* commit adds segments
that hold only that. The next whole commit does without them, and the shell never sees them.
"""

import os
import re
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import orjson
from xxhash import xxh3_64_hexdigest

from ccetl.store import disk
from ccetl.store.generation import Generation, PartSize

# A query that has read a commit may still open its parts: for this long, or until so many have followed it.
GRACE_SECONDS = 30
KEPT_COMMITS = 8
_SPENDING = ".spending"


@dataclass
class Segment:
    name: str
    parts: dict[str, PartSize]
    log_bytes: int  # The size of the files that it was resolved from.
    superseded: list[int] = field(default_factory=list)
    superseded_log_bytes: int = 0
    is_whole: bool = True


@dataclass
class Commit:
    recipe: str  # A hash of the SQL that made the rows.
    engine: str  # DuckDB's version, since its hashes link the families.
    steps: dict[str, list[str]]  # That SQL in order, with what each step reads, which is slow to work out.
    batches: dict[str, int]
    segments: list[Segment]
    is_whole: bool = True


class Cache:
    """Unless it `is_whole`, it is good only for what was spent."""

    def __init__(self, root: Path, *, is_whole: bool = True) -> None:
        self.root, self.commits, self.segments = root, root / "manifests", root / "segments"
        self.is_whole = is_whole

    @classmethod
    def of(cls, generation: Generation, *, is_whole: bool = True) -> "Cache":
        return cls(generation.root / "resolved", is_whole=is_whole)

    def part(self, segment: Segment, table: str) -> Path:
        return self.segments / segment.name / f"{table}.parquet"

    def latest(self) -> Commit | None:
        """None if there is none that can be read."""
        return self._read(names[-1]) if (names := self._commit_names()) else None

    def has_been_made(self) -> bool:
        return bool(self._commit_names())

    def committed_at(self) -> float | None:
        with suppress(IndexError, FileNotFoundError):
            return (self.commits / self._commit_names()[-1]).stat().st_mtime
        return None

    def is_intact(self, commit: Commit, tables: Collection[str] | None = None) -> bool:
        parts = [
            (self.part(segment, name), size)
            for segment in commit.segments
            for name, size in segment.parts.items()
            if tables is None or name in tables
        ]
        try:
            return all(PartSize.of(path, size.rows) == size for path, size in parts)
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            return False

    def next_name(self) -> str:
        names = _numbered(self.commits) + _numbered(self.segments)
        return f"{1 + max((int(name.removesuffix(_SPENDING)) for name in names), default=0):08}"

    def add(self, draft: Path, segment: Segment) -> None:
        disk.make_folder(self.segments)
        disk.rename(draft, self.segments / segment.name)

    def commit(self, commit: Commit, *, replaces_all: bool = False) -> None:
        """Segments of other SQL go at once: the shell's globs would meet parts with other columns."""
        disk.make_folder(self.commits)
        content = orjson.dumps(commit, default=list)
        name = self.next_name() + ("" if commit.is_whole else _SPENDING)
        disk.overwrite(self.commits / name, b'{"digest":"%s","commit":%s}' % (_digest(content), content))
        whole = [name for name in _numbered(self.commits) if name.isdigit()]
        self.delete([*self.expired(), *(whole[:-1] if replaces_all else ())])

    def expired(self) -> list[str]:
        """The commits that no query can need any more."""
        names = _numbered(self.commits)
        whole = [name for name in names if name.isdigit()]
        return [name for name in names[: self._first_to_keep(names)] if name not in whole[-1:]]

    def delete(self, commits: Collection[str]) -> None:
        """And every segment that the other commits do not list."""
        kept = set(_numbered(self.commits)).difference(commits)
        needed = {segment.name for earlier in map(self._read, kept) if earlier for segment in earlier.segments}
        for name in commits:
            disk.delete(self.commits / name)
        for name in set(_numbered(self.segments)) - needed:
            disk.delete(self.segments / name)

    def _commit_names(self) -> list[str]:
        return [name for name in _numbered(self.commits) if name.isdigit() or not self.is_whole]

    def _first_to_keep(self, names: list[str]) -> int:
        for index, successor in enumerate(names[1 : -KEPT_COMMITS + 1]):
            if time.time() - (self.commits / successor).stat().st_mtime < GRACE_SECONDS:
                return index
        return max(len(names) - KEPT_COMMITS, 0)

    def _read(self, name: str) -> Commit | None:
        try:
            saved = orjson.loads((self.commits / name).read_bytes())
            if saved["digest"].encode() != _digest(orjson.dumps(saved["commit"])):
                return None
            segments = [
                Segment(**segment | {"parts": {table: PartSize(*size) for table, size in segment["parts"].items()}})
                for segment in saved["commit"]["segments"]
            ]
            return Commit(**saved["commit"] | {"segments": segments})
        except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
            return None


def stored_batches(generation: Generation) -> dict[str, int]:
    """Each live batch with a hash of its parts, since one from a backup can have the name of another."""
    return {
        batch.name: sum(part.digest for part in generation.parts_of(batch).values()) % 2**53
        for batch in generation.live_batches()
    }


def _digest(content: bytes) -> bytes:
    return xxh3_64_hexdigest(content).encode()


def _numbered(folder: Path) -> list[str]:
    names = os.listdir(folder) if folder.is_dir() else []
    return sorted(name for name in names if re.fullmatch(rf"[0-9]{{8}}(\{_SPENDING})?", name))
