"""`state.json`: small facts that are safe to lose. One that is garbled, or of the wrong type, counts as lost."""

import time
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TypedDict

import orjson
from xxhash import xxh3_64_hexdigest

from ccetl.store.shapes import has_shape

LOST_STATE = "The warehouse's state.json is missing or unreadable"


class Skipped(TypedDict):
    other_files: int
    excluded_files: int
    not_logs: dict[str, str]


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
    """How far the rolling check of the parts has come. Times are Unix seconds."""

    generation: str
    all_at: int  # Every part has been found sound since then.
    round_at: int  # When the round under way began.
    share_at: int
    next_batch: int


def all_checked(generation: str) -> Checked:
    now = int(time.time())
    return Checked(generation=generation, all_at=now, round_at=now, share_at=now, next_batch=0)


@dataclass(frozen=True)
class State:
    source: str | None = None  # The default label.
    sources: list[str] = field(default_factory=list)  # Places that have given logs.
    watched: list[str] = field(default_factory=list)  # The usual places that a plain sync looked in, logs or none.
    labels: dict[str, str] = field(default_factory=dict)  # What `sync --source` last called each place.
    home: str | None = None  # Where it was last synced. A copy of it is somewhere else.
    exports: list[str] = field(default_factory=list)
    pages: list[str] = field(default_factory=list)  # Dashboards that were written with text.
    committed: dict[str, int] = field(default_factory=dict)  # A generation's last batch, by its folder's name.
    settled: Settled | None = None
    catalog: Installed | None = None
    catalog_file: list[int] | None = None  # Its size and time of change, when it was last known to be sound.
    checked: Checked | None = None
    was_lost: bool = False  # And no sync has run since.

    def encoded(self) -> bytes:
        return orjson.dumps(vars(self) | {"digest": _digest(self)}, option=orjson.OPT_INDENT_2)


def _digest(facts: object) -> str:
    return xxh3_64_hexdigest(orjson.dumps(facts))


def read_state(path: Path) -> State:
    try:
        return _parsed(path.read_bytes())
    except (FileNotFoundError, orjson.JSONDecodeError):
        return State()


@lru_cache(maxsize=1)
def _parsed(content: bytes) -> State:
    """A command asks some twenty times."""
    saved = orjson.loads(content)
    # Formats 1 and 2 have no digest.
    is_sound = isinstance(saved, dict) and saved.pop("digest", None) in (None, _digest(saved))
    shapes = State.__annotations__ if is_sound else {}
    return State(**{name: saved[name] for name in shapes if name in saved and has_shape(saved[name], shapes[name])})
