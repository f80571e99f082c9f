"""`state.json`: hints that let work be skipped. Without them a command is slower, and nothing is lost."""

import time
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypedDict

from ccetl.store import checksummed
from ccetl.store.shapes import well_formed

FILE_NAME = "state.json"


class Skipped(TypedDict):
    other_files: int
    excluded_files: int
    not_logs: dict[str, str]
    kept_out: list[str]  # Forgotten sessions that have new work.


class Settled(TypedDict):
    """A listing that left nothing to load, and what a sync of it reports."""

    digest: str
    skipped: Skipped


class Installed(TypedDict):
    """What was last written to `ccetl.duckdb`."""

    stamp: str
    views: list[str]
    problems: list[str]


class Checked(TypedDict):
    """How far the scrub has come. Times are Unix seconds."""

    generation: str
    all_at: int  # Every part has been found sound since then.
    round_at: int  # When the round under way began.
    share_at: int
    next_batch: int


def all_checked(generation: str) -> Checked:
    now = int(time.time())
    return Checked(generation=generation, all_at=now, round_at=now, share_at=now, next_batch=0)


@dataclass(frozen=True)
class Hints:
    committed: dict[str, int] = field(default_factory=dict)  # A generation's last batch, by its folder's name.
    settled: Settled | None = None
    catalog: Installed | None = None
    catalog_file: list[int] | None = None  # Its size and time of change, when it was last known to be sound.
    checked: Checked | None = None
    unmendable: list[str] = field(default_factory=list)  # Damage that a repair has already failed to mend.


@lru_cache(maxsize=1)  # One command reads the file some twenty times.
def parse_hints(content: bytes) -> Hints:
    return Hints(**well_formed(checksummed.loads(content, needs_digest=False) or {}, Hints))
