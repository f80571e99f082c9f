"""What an export was asked for. Its folder keeps a record of this, which travels with the data."""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace

from ccetl.base.errors import UsageError
from ccetl.model.pseudonyms.expressions import Pseudonyms
from ccetl.model.query import filters as asked

_NOT_PLAIN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True)
class SavedFilters:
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

    def pseudonymised(self, pseudonyms: Pseudonyms) -> "SavedFilters":
        """Without the full path and the host name, which a record must not give away."""
        project, repository = (
            pseudonyms.pseudonymised(name) if re.search(r"[/\\]", name or "") else name
            for name in (self.project, self.repository)
        )
        return replace(self, project=project, source=pseudonyms.pseudonymised(self.source), repository=repository)

    def original(self, pseudonyms: Pseudonyms, names: list[str]) -> "SavedFilters":
        project, source, repository = (
            pseudonyms.original(it, names) for it in (self.project, self.source, self.repository)
        )
        return replace(self, project=project, source=source, repository=repository)


@dataclass(frozen=True)
class Settings:
    filters: SavedFilters = SavedFilters()
    views: list[str] = field(default_factory=list)
    label: str | None = None
    with_text: bool = False


def settings_of(filters: asked.Filters, views: str | Iterable[str], label: str | None, *, with_text: bool) -> Settings:
    """In one spelling, so that the same export is known again however it is typed."""
    check_label(label)
    scope = asked.scope_of(filters)
    spelt = {"project": scope.project, "client": scope.client, "repository": scope.repository}
    spelt |= {
        "since": asked.one_spelling(filters.get("since")),
        "until": asked.one_spelling(filters.get("until"), "last"),
    }
    names = sorted({name.lower() for name in ([views] if isinstance(views, str) else views)})
    return Settings(SavedFilters(**{**filters, **spelt}), names, label, with_text)  # type: ignore[arg-type]


def check_label(label: str | None, *, has_export: bool = True) -> None:
    if label is not None and (not label.strip() or _NOT_PLAIN.search(label)):
        raise UsageError("--label needs a name in plain text, such as ada.")
    if label is not None and not has_export:
        raise UsageError("--label is your name in an export, so it needs --export.")
