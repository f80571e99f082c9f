"""What an export was asked for. Its folder keeps a record of this, which travels with the data."""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from hashlib import sha256

_VEILED = re.compile(r"id:[0-9a-f]{16}")


def fingerprint(text: str) -> str:
    """For a project's path, this is its `project_id`."""
    return sha256(text.encode(errors="replace")).hexdigest()[:16]


@dataclass(frozen=True)
class Filters:
    """As on the command line, so that a span such as 30d moves on with each export."""

    since: str | None = None
    until: str | None = None
    project: str | None = None
    source: str | None = None
    timezone: str | None = None

    def __str__(self) -> str:
        return " ".join(f"--{flag} {value}" for flag, value in asdict(self).items() if value) or "no filters"

    def veiled(self) -> "Filters":
        """Without the full path and the host name, which a record must not give away."""
        is_path = re.search(r"[/\\]", self.project or "")
        return replace(self, project=_veil(self.project) if is_path else self.project, source=_veil(self.source))

    def unveiled(self, names: Iterable[str]) -> "Filters":
        """A name that the warehouse lacks stays veiled, and so matches no row."""
        known = {_veil(name): name for name in names}
        return replace(self, project=known.get(self.project, self.project), source=known.get(self.source, self.source))


@dataclass(frozen=True)
class Settings:
    filters: Filters = Filters()
    views: list[str] = field(default_factory=list)
    label: str | None = None
    with_text: bool = False


def _veil(name: str | None) -> str | None:
    return name if name is None or _VEILED.fullmatch(name) else f"id:{fingerprint(name)}"
