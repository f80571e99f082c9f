"""Which period is explained, and which one it is set against."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo

from dateutil.relativedelta import relativedelta

from ccetl.base.wording import counted
from ccetl.model.query.filters import Filters

DEFAULT_DAYS = 7
_DAY, _TICK = timedelta(days=1), timedelta(microseconds=1)


@dataclass(frozen=True)
class Period:
    """Both ends are included, and None is an open end."""

    since: date | None = None
    until: date | None = None
    days_with_calls: int | None = None  # Where it was picked by them.

    def __str__(self) -> str:
        ends = (self.since, self.until)
        since, until = (f"{end:%Y-%m-%d %H:%M}" if isinstance(end, datetime) else end for end in ends)
        if since and until:
            span = str(since) if since == until else f"{since} to {until}"
        else:
            span = f"since {since}" if since else f"until {until}" if until else "all time"
        return f"{span} ({counted(self.days_with_calls, 'day')} with calls)" if self.days_with_calls else span

    def starts_before(self, day: date) -> bool:
        return self.since is None or _day_of(self.since) < day

    def is_reversed(self, zone: tzinfo) -> bool:
        if self.since is None or self.until is None:
            return False
        return _moment(self.since, time.min, zone) > _moment(self.until, time.max, zone)

    def within(self, filters: Filters) -> Filters:
        return {**filters, "since": self.since, "until": self.until}


def last_days(days: Sequence[date], until: date | None = None) -> Period | None:
    """The last seven of the days that have calls, which are given in order."""
    picked = [day for day in days if day <= _day_of(until or date.max)][-DEFAULT_DAYS:]
    if not picked:
        return None
    return Period(picked[0], until if isinstance(until, datetime) else picked[-1], len(picked))


def period_before(since: date, until: date | None, zone: tzinfo) -> Period | None:
    """What a period is compared with. An open end is now.

    Whole months or years are set against as many before them, and those that are still running against the same days
    of those. Any other period is set against one of the same length, that ends where it begins.
    """
    now = datetime.now(zone)
    try:
        if isinstance(since, datetime) or isinstance(until, datetime):
            start = _moment(since, time.min, zone)
            length = _moment(until or now, time.max, zone) - start
            return Period(start - length, start - _TICK) if length > _TICK else None
        if calendar_period := _months_before(since, until, now.date()):
            return calendar_period
        length = (until or now.date()) - since + _DAY
        return Period(since - length, since - _DAY) if length >= _DAY else None
    except (OverflowError, ValueError):
        return None


def on_clock(when: date | None, zone: tzinfo) -> date | None:
    """So that a time such as 12h is shown, and falls on a day, as the zone has it."""
    with suppress(OverflowError):
        if isinstance(when, datetime) and when.tzinfo:
            return when.astimezone(zone)
    return when


def _months_before(since: date, until: date | None, today: date) -> Period | None:
    end = until or today
    if since.day != 1 or since > min(end, today):
        return None
    months = 12 * (end.year - since.year) + end.month - since.month + 1
    if end == today and months > 1 and since == date(today.year, 1, 1):
        months = 12
    elif (end + _DAY).day != 1 and not (end >= today and months == 1):
        return None
    shift = relativedelta(months=months)
    is_running = today < since + shift - _DAY
    return Period(since - shift, today - shift if is_running else since - _DAY)


def _moment(when: date, of_day: time, zone: tzinfo) -> datetime:
    """A day stands for one time of it, on the clock of the zone."""
    given = when if isinstance(when, datetime) else datetime.combine(when, of_day)
    return given if given.tzinfo else given.replace(tzinfo=zone)


def _day_of(when: date) -> date:
    return when.date() if isinstance(when, datetime) else when
