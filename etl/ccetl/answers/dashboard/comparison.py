"""Why the cost changed, for each choice: the split of `ccetl explain`."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, date
from itertools import chain, islice
from operator import itemgetter
from typing import Any

from ccetl.answers.dashboard.commands import flags
from ccetl.answers.dashboard.periods import Period
from ccetl.answers.insight.change import TITLES, change_between, rounded
from ccetl.answers.insight.periods import period_before

Row = dict[str, Any]
COLUMNS = ["since", "until", "flags", "before_since", "before_until", "before_usd", "after_usd", "parts"]
_day = itemgetter("day")


class Comparisons:
    def __init__(self, drivers: Iterable[Row]) -> None:
        self._days: dict[str | None, list[Row]] = defaultdict(list)
        for row in drivers:
            for repository in {None, row["repository"]}:
                self._days[repository].append(row)

    def first_of(self, repository: str | None, periods: Sequence[Period]) -> list[tuple[Any, ...]]:
        """One row of `COLUMNS`, for the first period that can be compared. If none can, it has no parts."""
        rows = (row for period in periods for row in self._of(repository, period))
        first = list(islice(rows, 1))
        return next(([row] for row in chain(first, rows) if row[-1]), first)

    def _of(self, repository: str | None, period: Period) -> list[tuple[Any, ...]]:
        if (since := period.since) is None or (until := period.until) is None:
            return []
        before = period_before(since, until, UTC)  # Whole days need no zone.
        if before is None or before.since is None or before.until is None:
            return []
        row = (since, until, flags({"since": since, "until": until}), before.since, before.until)
        change = change_between(self._between(repository, *row[3:]), self._between(repository, since, until))
        if change is None:
            return [(*row, None, None, [])]
        parts = [
            (part.name, TITLES[part.name], usd, round(part.before, 3), round(part.after, 3))
            for part, usd in zip(change.parts, rounded(change), strict=True)
        ]
        return [(*row, change.before_usd, change.after_usd, parts)]

    def _between(self, repository: str | None, since: date, until: date) -> list[Row]:
        days = self._days[repository]
        return days[bisect_left(days, since, key=_day) : bisect_right(days, until, key=_day)]
