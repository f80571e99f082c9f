"""How much of each file the warehouse holds."""

import secrets
from collections.abc import Iterable
from typing import Any, NamedTuple


class Cursor(NamedTuple):
    """The state of one `file_id`. It commits with its rows, in the batch's marker and in `stored.files`."""

    file_id: int
    source: str
    path: str
    relative_path: str
    is_log: bool
    session_id: str | None  # From the path, else from the first record that names one.
    version: int = 1  # The file's own: it counts the files that this path has held.
    revision: int = 0  # Counts the states of this file_id. The highest is the true one.
    is_current: bool = True
    is_merged: bool = False  # It is another machine's file, which sync must not look for here.
    is_captured: bool = False  # It is the output of `claude -p`, not a transcript.
    cwd: str | None = None
    size: int = 0  # Bytes stored.
    offset: int = 0  # Bytes turned into rows. The rest is an unfinished last line.
    checksum: int = 0  # CRC-32 of all the bytes stored.
    mtime_ns: int = 0
    carry: str = ""  # The parser's state at `offset`.
    client: str = "claude-code"  # Format 1 knew no other.
    stored_at: int | None = None  # When it was first seen, in Unix microseconds. Formats 1 and 2 did not say.

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> "Cursor":
        """Fields that another format had, and this one has not, are dropped."""
        return cls(**{name: saved[name] for name in cls._fields if name in saved})

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def is_json(self) -> bool:
        return self.is_log or self.name.partition("#")[0].endswith((".json", ".jsonl"))


def new_file_id() -> int:
    """Random, so that machines do not collide, and 53 bits, so that it is exact as a double."""
    return secrets.randbits(53)


def plain_name(path: str) -> str:
    """A file's name, which stays the same when it is moved or compressed."""
    return path.rpartition("/")[2].removesuffix(".zst")


def latest(cursors: Iterable[Cursor]) -> dict[int, Cursor]:
    by_id: dict[int, Cursor] = {}
    for cursor in cursors:
        if cursor.file_id not in by_id or cursor.revision >= by_id[cursor.file_id].revision:
            by_id[cursor.file_id] = cursor
    return by_id
