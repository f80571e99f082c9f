"""The flags with which a command gives the numbers that the page shows."""

from dataclasses import asdict, replace
from datetime import UTC, date, datetime
from pathlib import Path

from ccetl.answers.dashboard.names import Names
from ccetl.answers.dashboard.periods import Period
from ccetl.answers.insight.periods import on_clock
from ccetl.answers.insight.session_command import session_command
from ccetl.base.host.shell import command_line
from ccetl.model.query.database import Database
from ccetl.model.query.filters import zone_named
from ccetl.store.location import root_at

_CHOSEN_ON_THE_PAGE = ("since", "until", "repository")


class Commands:
    """A span such as 7d is written as the moment that it stood for, so the flags mean the same tomorrow."""

    def __init__(self, database: Database, names: Names, timezone: str | None) -> None:
        project, repository = (names.for_filter(it, getattr(database.scope, it)) for it in ("project", "repository"))
        source = names.for_source(database.scope.source)
        self.scope = replace(database.scope, project=project, repository=repository, source=source)
        self._ends = self.scope.since, self.scope.until
        self._names, self.zone = names, zone_named(database.timezone) or UTC
        root, self._exports = database.warehouse.root, names.location(database.exports)
        self._warehouse = None if self._exports or root == root_at(None) else names.location(root)
        # A page without text cannot give a path outside the home folder, and the folder's name alone would not work.
        self.needs_warehouse = self._warehouse == root.name
        self._warehouse = None if self.needs_warehouse else self._warehouse
        project, repository = (names.of_filter(it, getattr(database.scope, it)) for it in ("project", "repository"))
        self.shown_scope = replace(self.scope, project=project, repository=repository)
        # Those who share exports do not share a time zone.
        self._timezone = database.timezone if timezone or self._exports else None

    @property
    def folder(self) -> str | None:
        """The folder of exports, if the commands give it by its name alone, and so must be run beside it."""
        return self._exports if self._exports and self._exports == Path(self._exports).name else None

    def constant_flags(self) -> str:
        filters = {name: value for name, value in asdict(self.scope).items() if name not in _CHOSEN_ON_THE_PAGE}
        return flags({**filters, "timezone": self._timezone, "from": self._exports, "warehouse": self._warehouse})

    def ends_of(self, period: Period) -> tuple[date | None, date | None]:
        """Of the period's end and the page's own filter, which can be a moment, the narrower holds."""
        first, last = self.filtered_days()
        since = period.since if period.since and (first is None or first < period.since) else self.scope.since
        until = period.until if period.until and (last is None or period.until < last) else self.scope.until
        return on_clock(since, self.zone), on_clock(until, self.zone)

    def period_flags(self, period: Period) -> str:
        return flags(dict(zip(("since", "until"), self.ends_of(period), strict=True)))

    def repository_flags(self, repository: str | None) -> str:
        chosen = self._names.for_filter("repository", repository)
        return flags({"repository": self.scope.repository if repository is None else chosen})

    def opening(self, session_id: str) -> str:
        return session_command(session_id, Path(self._warehouse) if self._warehouse else None, self._exports)

    def filtered_days(self) -> tuple[date | None, date | None]:
        """The days on which the page's own filters begin and end."""
        since, until = (end and day_of(end) for end in (on_clock(it, self.zone) for it in self._ends))
        return since, until

    def cut_days(self) -> list[date | None]:
        """The days of which the page's own filters take only some hours."""
        return [day for day, end in zip(self.filtered_days(), self._ends, strict=True) if isinstance(end, datetime)]


def day_of(when: date) -> date:
    return when.date() if isinstance(when, datetime) else when


def flags(values: dict[str, object]) -> str:
    given = {name: value.isoformat() if isinstance(value, date) else value for name, value in values.items()}
    return command_line(
        [word for name, value in given.items() if value is not None for word in (f"--{name}", str(value))]
    )
