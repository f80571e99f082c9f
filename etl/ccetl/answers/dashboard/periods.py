"""The periods that a reader can choose."""

from calendar import monthrange
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

_LATEST_DAYS = (7, 30, 90)
_MOST_MONTHS = 24
_MOST_YEARS = 3


@dataclass(frozen=True)
class Period:
    """Whole days, both included. The period with neither also holds what has no date."""

    name: str
    since: date | None = None
    until: date | None = None


def periods_of(days: Sequence[date], today: date, first: date | None, last: date | None) -> list[Period]:
    """The whole comes first. `days` have any activity, and the page's own filters go from `first` to `last`."""
    whole = Period("Whole period" if first or last else "All time")
    if not days:
        return [whole]
    # One record from a clock that ran ahead must not take the latest days with it.
    latest = max((day for day in days if day <= today), default=days[-1])

    def period(name: str, since: date, until: date) -> Period:
        # A month that is still running ends today, so that it is compared with the same days of the one before.
        end = today if since <= today < until and days[-1] <= today else until
        is_cut = since < (first or since) or (last or end) < end
        return Period(f"{name} (part)" if is_cut else name, max(since, first or since), min(end, last or end))

    counts = [count for count in _LATEST_DAYS if count == _LATEST_DAYS[0] or (latest - days[0]).days >= count]
    months = sorted({day.replace(day=1) for day in days}, reverse=True)[:_MOST_MONTHS]
    years = sorted({day.year for day in days}, reverse=True)[:_MOST_YEARS]
    return [
        whole,
        *(period(f"Latest {count} days", _days_back(latest, count - 1), latest) for count in counts),
        *(period(f"{day:%B %Y}", day, day.replace(day=monthrange(day.year, day.month)[1])) for day in months),
        *(period(str(year), date(year, 1, 1), date(year, 12, 31)) for year in years if len(years) > 1),
    ]


def _days_back(day: date, count: int) -> date:
    return date.fromordinal(max(day.toordinal() - count, 1))
