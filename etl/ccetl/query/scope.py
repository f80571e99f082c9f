"""The filters of a report.

Views call the macro `_in_scope` where they pick rows, after de-duplication and after any comparison with earlier
rows. In the catalog it is always true. A command replaces it, so a filter reaches views that have no such column.
"""

import re
from dataclasses import dataclass
from datetime import date, datetime

from ccetl.query.quoting import literal


@dataclass(frozen=True)
class Scope:
    """A date is a whole day in the connection's time zone, and `until` includes it."""

    since: date | datetime | None = None
    until: date | datetime | None = None
    project: str | None = None  # A full path, or a folder's exact name.
    session: str | None = None  # The start of an id.
    source: str | None = None

    def macros(self) -> list[str]:
        context = "source, project, session_id"
        definitions = {
            "_in_period(first_ts, last_ts)": self._period(),
            f"_span_in_scope({context}, first_ts, last_ts)": ["_in_period(first_ts, last_ts)", *self._context()],
            f"_in_scope({context}, ts)": [f"_span_in_scope({context}, ts, ts)"],
        }
        return [
            f"create or replace macro {name} as {' and '.join(all_of) or 'true'}"
            for name, all_of in definitions.items()
        ]

    def _period(self) -> list[str]:
        conditions = [f"last_ts >= {literal(self.since)}::timestamptz"] if self.since else []
        if isinstance(self.until, datetime):
            conditions.append(f"first_ts <= {literal(self.until)}")
        elif self.until:
            conditions.append(f"first_ts < ({literal(self.until)} + 1)::timestamptz")
        return conditions

    def _context(self) -> list[str]:
        conditions = []
        if self.project is not None:
            name = literal(re.sub(r"(?<=.)[/\\]+$", "", self.project))
            conditions.append(f"{name} in (project, parse_filename(project))")
        if self.session is not None:
            conditions.append(f"starts_with(session_id, {literal(self.session)})")
        if self.source is not None:
            conditions.append(f"source = {literal(self.source)}")
        return conditions
