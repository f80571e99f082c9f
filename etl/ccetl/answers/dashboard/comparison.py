"""Why the cost changed, for each choice: the split of `ccetl explain`."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime
from operator import itemgetter
from typing import Any

from ccetl.answers.dashboard.commands import Commands, day_of, flags
from ccetl.answers.dashboard.periods import Period
from ccetl.answers.insight.change import TITLES, change_between, rounded
from ccetl.answers.insight.periods import period_before

Row = dict[str, Any]
Drivers = Callable[[date | None, date | None], list[Row]]  # Those between two ends, in place of the page's own.
COLUMNS = ["since", "until", "flags", "before_since", "before_until", "before_unpriced_calls"]
COLUMNS += ["before_usd", "after_usd", "main_cause", "parts"]
_day = itemgetter("day")


class Days:
    def __init__(self, drivers: Iterable[Row]) -> None:
        self._by_repository: dict[str | None, list[Row]] = defaultdict(list)
        for row in drivers:
            for repository in {None, row["repository"]}:
                self._by_repository[repository].append(row)

    def between(self, repository: str | None, since: date, until: date) -> list[Row]:
        days = self._by_repository[repository]
        return days[bisect_left(days, day_of(since), key=_day) : bisect_right(days, day_of(until), key=_day)]


class Comparisons:
    """A period holds only what the page's filters leave. The one before it can lie outside their dates."""

    def __init__(self, own: list[Row], drivers: Drivers, commands: Commands) -> None:
        self._own, self._drivers, self._commands = Days(own), drivers, commands
        is_dated = commands.scope.since or commands.scope.until
        self._earlier: dict[tuple[date | None, date | None], Days] = {} if is_dated else {(None, None): self._own}
        self._now = datetime.now(commands.zone).replace(microsecond=0)

    def first_of(self, repository: str | None, periods: Sequence[Period]) -> list[tuple[Any, ...]]:
        """One row of `COLUMNS`, for the first period that can be compared, or else the first that has a cost."""
        fallback: list[tuple[Any, ...]] = []
        for period in periods:
            if (row := self._of(repository, period)) and row[-1]:
                return [row]
            fallback = fallback or ([row] if row else [])
        return fallback

    def _of(self, repository: str | None, period: Period) -> tuple[Any, ...] | None:
        since, until = self._commands.ends_of(period)
        if since is None:
            return None
        until = until or (self._now if isinstance(since, datetime) else max(self._now.date(), since))
        after, before = self._own.between(repository, since, until), period_before(since, until, self._commands.zone)
        if not any(day["calls"] for day in after) or before is None or before.since is None or before.until is None:
            return None
        row = (since, until, flags({"since": since, "until": until}), before.since, before.until)
        # Whole days are all cut from one query. A period that begins within a day needs its own.
        ends = (before.since, before.until) if isinstance(before.since, datetime) else (None, None)
        if ends not in self._earlier:
            self._earlier[ends] = Days(self._drivers(*ends))
        earlier = self._earlier[ends].between(repository, before.since, before.until)
        change, unpriced = change_between(earlier, after), sum(day["unpriced_calls"] for day in earlier)
        if change is None:
            return (*row, unpriced, None, None, None, [])
        parts = [
            (part.name, TITLES[part.name], usd, round(part.before, 3), round(part.after, 3))
            for part, usd in zip(change.parts, rounded(change), strict=True)
        ]
        return (*row, unpriced, change.before_usd, change.after_usd, change.main_cause, parts)
