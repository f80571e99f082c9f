"""The filters of a report. They wrap each entity, so they reach every view, and no view needs to know of them."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime

from ccetl.model.query.library import View
from ccetl.model.query.quoting import literal

MACRO = "_in_scope"


@dataclass(frozen=True)
class Scope:
    """A date is a whole day in the connection's time zone, and `until` includes it."""

    since: date | datetime | None = None
    until: date | datetime | None = None
    project: str | None = None  # A full path, or a folder's exact name.
    session: str | None = None  # A whole id.
    source: str | None = None
    client: str | None = None
    repository: str | None = None  # Its whole name, or else the last part of that.

    @property
    def views_read(self) -> list[str]:
        return [] if self.repository is None else ["_repositories"]

    def applied_to(self, view: View) -> str:
        """A span counts if it overlaps the period. A filter on a column that the entity lacks does not apply to it."""
        conditions = self._conditions(view.dated_by, view.columns) if view.dated_by else []
        return f"select * from ({view.sql}\n) where {' and '.join(conditions)}" if conditions else view.sql

    def macro(self) -> str:
        """For a user's view that reads `stored`, and so has to filter its own rows."""
        columns = ["source", "project", "session_id", "ts"]
        conditions = " and ".join(self._conditions(["ts"], columns)) or "true"
        return f"create or replace macro {MACRO}({', '.join(columns)}) as {conditions}"

    def _conditions(self, dated_by: list[str], columns: Collection[str]) -> list[str]:
        first_ts, last_ts = dated_by[0], dated_by[-1]
        conditions = [f"{last_ts} >= {literal(self.since)}::timestamptz"] if self.since else []
        if isinstance(self.until, datetime):
            conditions.append(f"{first_ts} <= {literal(self.until)}")
        elif self.until:
            conditions.append(f"{first_ts} < ({literal(self.until)} + 1)::timestamptz")
        by_column = self._by_column()
        if "repository" in by_column and "repository" not in columns and "session_id" in columns:
            conditions.append(f"session_id in (select session_id from _repositories where {by_column['repository']})")
        return conditions + [condition for column, condition in by_column.items() if column in columns]

    def _by_column(self) -> dict[str, str]:
        conditions = {}
        if self.project is not None:
            conditions["project"] = _is_named("project", self.project)
        if self.repository is not None:
            conditions["repository"] = _is_repository(self.repository)
        if self.session is not None:
            conditions["session_id"] = f"session_id = {literal(self.session)}"
        if self.source is not None:
            conditions["source"] = f"source = {literal(self.source)}"
        if self.client is not None:
            conditions["client"] = f"client = {literal(self.client)}"
        return conditions


def _is_named(column: str, name: str) -> str:
    """Windows takes a path in any case and with either slash, and the client writes its drive letter both ways."""
    if re.match(r"[A-Za-z]:($|[/\\])", name):
        spelt = (rf"rtrim(lower(replace({path}, '/', '\')), '\')" for path in (column, literal(name)))
        return " = ".join(spelt)
    name = literal(re.sub(r"(?<=.)[/\\]+$", "", name))
    return f"{name} in ({column}, parse_filename({column}))"


def _is_repository(name: str) -> str:
    """An alias or an exported folder has a name of one part, which must not take in those that end with it."""
    if re.search(r"[/\\]", name):
        return _is_named("repository", name)
    is_whole = f"exists (from _repositories as known where known.repository = {literal(name)})"
    return f"(repository = {literal(name)} or (parse_filename(repository) = {literal(name)} and not {is_whole}))"
