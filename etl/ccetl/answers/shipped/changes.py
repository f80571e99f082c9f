"""Which files and lines differ between two states of a repository."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import pygit2
from pygit2 import Oid
from pygit2.enums import DiffOption

# An entry of a tree object: its mode, its name and its object's id.
_ENTRY = re.compile(rb"(\d+) ([^\0]+)\0(.{20})", re.DOTALL)
_FOLDER, _SUBMODULE = b"40000", b"160000"
_TELLING = re.compile(r"\w.*\w.*\w")
_MOST_RENAME_CANDIDATES = 100

Blobs = tuple[Oid | None, Oid | None]  # A file before and after. None where it does not exist.


class FileChange(NamedTuple):
    blob: Oid | None  # The file afterwards.
    added: list[int]  # The numbers of the new lines in that, from 1.
    lines: frozenset[str]  # As `telling_lines` gives them.


def telling_lines(diff: Iterable[str]) -> frozenset[str]:
    """The added and removed lines by which a change can be known again, each with its sign and without its indent.

    A line such as `}` is in every change, and is left out.
    """
    return frozenset(
        line[0] + line[1:].strip() for line in diff if line[:1] in ("+", "-") and _TELLING.search(line[:200])
    )


class Changes:
    """Trees are compared here, since libgit2's diff visits every file even of folders that did not change."""

    def __init__(self, clone: pygit2.Repository) -> None:
        self._clone = clone
        self._entries = lru_cache(maxsize=256)(self._read_entries)
        self.files_between = lru_cache(maxsize=100_000)(self._files_between)
        self.of_file = lru_cache(maxsize=4096)(self._of_file)

    def blob_at(self, tree: Oid, path: str) -> Oid | None:
        with suppress(KeyError, ValueError):
            found = self._clone[tree].peel(pygit2.Tree)[path]
            return found.id if found.type_str == "blob" else None
        return None

    def between(self, old_tree: Oid | None, new_tree: Oid) -> dict[str, FileChange]:
        """By path. A file that was moved counts only with the lines that changed in it."""
        files = dict(self.files_between(old_tree, new_tree))
        for path, (old, new) in list(files.items()):
            if old and not new and (moved := self.new_path_of(old, path, files)):
                files[moved] = old, files[moved][1]
                del files[path]
        return {path: self.of_file(*blobs) for path, blobs in files.items()}

    def new_path_of(self, blob: Oid, path: str, files: dict[str, Blobs]) -> str | None:
        """The added file that a deleted one became: the same text, or else the one with most of its lines."""
        added = {other: new for other, (old, new) in files.items() if new and not old}
        if same := next((other for other, new in added.items() if new == blob), None):
            return same
        name, lines = path.rpartition("/")[2], set(self._text(blob).splitlines())
        likeliest = sorted(added, key=lambda other: other.rpartition("/")[2] != name)[:_MOST_RENAME_CANDIDATES]
        shares = {}
        for other in likeliest:
            other_lines = set(self._text(added[other]).splitlines())
            shares[other] = len(lines & other_lines) / max(len(lines), len(other_lines), 1)
        return max((other for other in shares if shares[other] >= 0.5), key=shares.__getitem__, default=None)

    def lines_kept(self, change: FileChange, later_blob: Oid | None) -> int:
        """How many of the added lines a later state of the file still has."""
        if later_blob is None:
            return 0
        if later_blob == change.blob:
            return len(change.added)
        # Over many commits a file changes a lot, and git's usual method then loses track of whole blocks.
        hunks = self._hunks(self._text(change.blob), self._text(later_blob), DiffOption.PATIENCE)
        gone = {number for hunk in hunks for number in range(hunk.old_start, hunk.old_start + hunk.old_lines)}
        return len(set(change.added) - gone)

    def _of_file(self, old: Oid | None, new: Oid | None) -> FileChange:
        before, after = self._text(old), self._text(new)
        old_lines, new_lines = (text.decode(errors="replace").split("\n") for text in (before, after))
        added, diff = list[int](), list[str]()
        for hunk in self._hunks(before, after):
            added += range(hunk.new_start, hunk.new_start + hunk.new_lines)
            diff += (f"+{line}" for line in new_lines[max(hunk.new_start - 1, 0) :][: hunk.new_lines])
            diff += (f"-{line}" for line in old_lines[max(hunk.old_start - 1, 0) :][: hunk.old_lines])
        return FileChange(new, added, telling_lines(diff))

    def _hunks(self, before: bytes, after: bytes, method: DiffOption = DiffOption.NORMAL) -> list[pygit2.DiffHunk]:
        return list(pygit2.Patch.create_from(before, after, flag=method, context_lines=0).hunks)

    def _text(self, blob: Oid | None) -> bytes:
        """It raises KeyError in a partial clone that lacks the file, since nothing is fetched."""
        return self._clone[blob].read_raw() if blob else b""

    def _files_between(self, old_tree: Oid | None, new_tree: Oid | None) -> dict[str, Blobs]:
        return dict(self._changed_files(old_tree, new_tree))

    def _changed_files(self, old_tree: Oid | None, new_tree: Oid | None) -> Iterator[tuple[str, Blobs]]:
        waiting = [("", old_tree, new_tree)]
        while waiting:
            folder, old_tree, new_tree = waiting.pop()
            old, new = self._entries(old_tree), self._entries(new_tree)
            sides: dict[tuple[bytes, bool], list[Oid | None]] = {}
            for side, entries in enumerate((old - new, new - old)):
                for mode, name, raw_id in sorted(entries):
                    if mode != _SUBMODULE:
                        sides.setdefault((name, mode == _FOLDER), [None, None])[side] = Oid(raw=raw_id)
            for (name, is_folder), (before, after) in sides.items():
                path = folder + name.decode(errors="replace")
                if is_folder:
                    waiting.append((f"{path}/", before, after))
                elif before != after:
                    yield path, (before, after)

    def _read_entries(self, tree: Oid | None) -> frozenset[tuple[bytes, bytes, bytes]]:
        return frozenset(_ENTRY.findall(self._clone[tree].read_raw()) if tree else ())
