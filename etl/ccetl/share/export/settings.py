"""What an export was asked for. Its folder keeps a record of this, which travels with the data."""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from hashlib import sha256

from ccetl.base.errors import UsageError
from ccetl.model.query import filters as asked

_NOT_PLAIN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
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
    session: str | None = None
    client: str | None = None
    repository: str | None = None

    def __str__(self) -> str:
        return " ".join(f"--{flag} {value}" for flag, value in asdict(self).items() if value) or "no filters"

    def as_asked(self) -> asked.Filters:
        return asked.Filters(**vars(self))  # type: ignore[typeddict-item,no-any-return]

    def veiled(self) -> "Filters":
        """Without the full path and the host name, which a record must not give away."""
        project, repository = (
            _veil(name) if re.search(r"[/\\]", name or "") else name for name in (self.project, self.repository)
        )
        return replace(self, project=project, source=_veil(self.source), repository=repository)

    def unveiled(self, names: Iterable[str]) -> "Filters":
        """A name that the warehouse lacks stays veiled, and so matches no row."""
        known = {_veil(name): name for name in names}
        project, source, repository = (known.get(name, name) for name in (self.project, self.source, self.repository))
        return replace(self, project=project, source=source, repository=repository)


@dataclass(frozen=True)
class Settings:
    filters: Filters = Filters()
    views: list[str] = field(default_factory=list)
    label: str | None = None
    with_text: bool = False


def settings_of(filters: asked.Filters, views: str | Iterable[str], label: str | None, *, with_text: bool) -> Settings:
    """In one spelling, so that the same export is known again however it is typed."""
    check_label(label)
    scope = asked.scope_of(filters)
    spelt = {"project": scope.project, "client": scope.client, "repository": scope.repository}
    spelt |= {"since": asked.one_spelling(filters.get("since")), "until": asked.one_spelling(filters.get("until"))}
    names = sorted({name.lower() for name in ([views] if isinstance(views, str) else views)})
    return Settings(Filters(**{**filters, **spelt}), names, label, with_text)  # type: ignore[arg-type]


def check_label(label: str | None, *, has_export: bool = True) -> None:
    if label is not None and (not label.strip() or _NOT_PLAIN.search(label)):
        raise UsageError("--label needs a name in plain text, such as ada.")
    if label is not None and not has_export:
        raise UsageError("--label is your name in an export, so it needs --export.")


def _veil(name: str | None) -> str | None:
    return name if name is None or _VEILED.fullmatch(name) else f"id:{fingerprint(name)}"
