"""`warehouse.json`: what a warehouse knows that is in no log. It is kept twice, since nothing can derive it again."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TypedDict, cast

from ccetl.store import checksummed, disk, hints
from ccetl.store.shapes import well_formed

COPIES = "warehouse.json", "warehouse.spare.json"
OLD_KEY_FILE = "ids.key"  # Where format 3 kept the key.


class Place(TypedDict):
    """A folder or file that questions load from."""

    has_given_logs: bool  # Otherwise it is a usual place that a sync found empty, and logs may appear there later.
    is_usual: bool
    label: str | None  # What `sync --source` last called it.


@dataclass(frozen=True)
class Facts:
    key: str = ""  # The secret in every pseudonym, without which no one can confirm a guess at a path.
    default_label: str | None = None
    home: str | None = None  # Where it was last synced. A copy of it is somewhere else.
    places: dict[str, Place] = field(default_factory=dict)  # By real path.
    exports: list[str] = field(default_factory=list)
    pages: list[str] = field(default_factory=list)  # Dashboards that were written with text.

    @property
    def sources(self) -> list[str]:
        return [path for path, place in sorted(self.places.items()) if place["has_given_logs"]]

    def with_places(self, paths: list[str], **changes: bool | str) -> dict[str, Place]:
        """`places`, with these fields set for the given paths."""
        blank = Place(has_given_logs=False, is_usual=False, label=None)
        return self.places | {path: cast(Place, self.places.get(path, blank) | changes) for path in paths}


def read_facts(root: Path) -> Facts | None:
    """None if neither copy can be read, and no earlier format left any."""
    for name in COPIES:
        if fields := checksummed.loads(disk.read(root / name)):
            return Facts(**well_formed(fields, Facts))
    return _of_an_earlier_format(root)


def write_facts(root: Path, facts: Facts) -> None:
    """Writes each copy that differs, so it also mends one that is damaged."""
    content = checksummed.dumps(vars(facts))
    for name in COPIES:
        if disk.read(root / name) != content:
            disk.overwrite(root / name, content)


class _OldState(TypedDict):
    """Formats 1 to 3 kept the facts in `state.json`, among the hints."""

    source: str
    home: str
    sources: list[str]
    watched: list[str]
    labels: dict[str, str]
    exports: list[str]
    pages: list[str]


def _of_an_earlier_format(root: Path) -> Facts | None:
    old = well_formed(checksummed.loads(disk.read(root / hints.FILE_NAME), needs_digest=False) or {}, _OldState)
    key = disk.read(root / OLD_KEY_FILE).decode("ascii", errors="ignore").strip()
    sources, watched, labels = old.get("sources", []), old.get("watched", []), old.get("labels", {})
    places = {
        path: Place(has_given_logs=path in sources, is_usual=path in watched, label=labels.get(path))
        for path in (*sources, *watched, *labels)
    }
    facts = Facts(key, old.get("source"), old.get("home"), places, old.get("exports", []), old.get("pages", []))
    return facts if old or key else None
