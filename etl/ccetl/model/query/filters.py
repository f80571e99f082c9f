"""The filters as people give them, on the command line or in Python, and the scope that they stand for."""

import os
import re
from calendar import monthrange
from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Any, Literal, TypedDict

from ccetl.base.errors import UsageError
from ccetl.model.query.scope import Scope

WHEN = (
    "A day, month or year such as 2026-11-02, 2026-11 or 2026, a time such as 2026-11-02T09:30, a span back from now "
    "such as 12h, 7d or 4w, or today, yesterday, this-week, last-week, and likewise for month and year."
)
_SPAN = re.compile(r"(\d{1,4})([hdw])")
_HOURS = {"h": 1, "d": 24, "w": 168}
_NAMED = re.compile(r"today|yesterday|(this|last)-(week|month|year)")
_MONTH_OR_YEAR = re.compile(r"(\d{4})(?:[-/.](\d\d?)|(\d\d))?")


class Filters(TypedDict, total=False):
    """Each has the flag of its name in `cli/options.py`. All but `timezone` are fields of `Scope`."""

    since: str | date | None
    until: str | date | None
    project: str | os.PathLike[str] | None
    repository: str | os.PathLike[str] | None
    session: str | None
    source: str | None
    client: str | None
    timezone: str | None


def scope_of(filters: Filters, default_timezone: str | None = None) -> Scope:
    """The session stays as it was typed: only the warehouse knows which id it is the start of."""
    given: dict[str, Any] = {name: value for name, value in filters.items() if value is not None}
    if unknown := sorted(filters.keys() - Filters.__annotations__.keys()):
        raise TypeError(f"There is no filter '{unknown[0]}'. The filters are {', '.join(Filters.__annotations__)}.")
    given |= {name: project_named(given[name]) for name in ("project", "repository") if name in given}
    if "client" in given:
        given["client"] = _client_named(given["client"])
    require_utf8(*(value for value in given.values() if isinstance(value, str)))
    timezone = given.pop("timezone", default_timezone)
    since = moment_of("--since", given.pop("since", None), timezone)
    until = moment_of("--until", given.pop("until", None), timezone, end="last")
    if _is_reversed(since, until):
        raise UsageError(f"--since {filters['since']} is later than --until {filters['until']}.")
    return Scope(since, until, **given)


def project_named(project: str | os.PathLike[str]) -> str:
    name = re.sub(r"(?<=.)[/\\]+$", "", os.fspath(project))
    return os.path.abspath(os.path.expanduser(name)) if re.match(r"~|\.\.?($|[/\\])", name) else name


def moment_of(
    flag: str, when: str | date | None, timezone: str | None = None, *, end: Literal["first", "last"] = "first"
) -> date | datetime | None:
    """A week, month or year stands for its day at one `end`. A time with no offset is in the connection's zone."""
    if when is None or isinstance(when, date):
        return when
    text = str(when).strip()
    if named := _NAMED.fullmatch(words := _from_now(text) or ""):
        day, unit = datetime.now(zone_named(timezone)).date(), named[2] or "day"
        if words == "yesterday" or named[1] == "last":
            day = _end_of(unit, day, "first") - timedelta(days=1)
        return _end_of(unit, day, end)
    if words:
        return datetime.now(UTC).replace(microsecond=0) - timedelta(hours=int(words[:-1]) * _HOURS[words[-1]])
    try:
        if whole := _MONTH_OR_YEAR.fullmatch(text):
            month = whole[2] or whole[3]
            return _end_of("month" if month else "year", date(int(whole[1]), int(month or 1), 1), end)
        if re.fullmatch(r"\d{4}-?[Ww]\d\d", text):
            return _end_of("week", date.fromisoformat(text.upper()), end)
        if parts := re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", text):
            return date(*map(int, parts.groups()))
        return date.fromisoformat(text) if len(text) <= len("YYYY-MM-DD") else datetime.fromisoformat(text)
    except ValueError:
        raise UsageError(f"{flag} cannot read '{text}'. {WHEN}") from None


def one_spelling(when: str | date | None, end: Literal["first", "last"] = "first") -> str | None:
    """So that 2026/6/1 and 2026-06-01 are the same filter. What moves with the clock goes on moving."""
    if isinstance(when, str) and (words := _from_now(when)):
        return words
    moment = moment_of("--since" if end == "first" else "--until", when, end=end)
    return moment.isoformat() if moment else None


def zone_named(name: str | None) -> tzinfo | None:
    """In any case, as DuckDB takes it. None stands for the machine's zone."""
    from zoneinfo import ZoneInfo, available_timezones

    if not name:
        return None
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        if spelt := next((known for known in available_timezones() if known.lower() == name.strip().lower()), None):
            return ZoneInfo(spelt)
    raise UsageError(f"The time zone '{name}' is unknown. Use a name such as Europe/Berlin.")


def require_utf8(*arguments: str | None) -> None:
    """Python keeps undecodable bytes of the command line as surrogates, which DuckDB cannot take."""
    for argument in arguments:
        if argument and re.search("[\ud800-\udfff]", argument):
            raise UsageError(f"'{argument}' is not UTF-8. Check the terminal's encoding.")


def _client_named(name: str) -> str:
    """In any case, with or without its hyphen, or by its first word."""
    from ccetl.formats.registry import coding_clients

    typed = re.sub(r"[\s_]+", "-", name.strip().lower())
    names = [client.name for client in coding_clients()]
    if known := next((known for known in names if typed in (known, known.partition("-")[0])), None):
        return known
    raise UsageError(f"There is no client '{name}'. The clients are {', '.join(names)}.")


def _end_of(unit: str, day: date, end: Literal["first", "last"]) -> date:
    """Of the day, week, month or year that holds a day. A week begins on Monday."""
    monday = day - timedelta(days=day.weekday())
    first, last = {
        "day": (day, day),
        "week": (monday, monday + timedelta(days=6)),
        "month": (day.replace(day=1), day.replace(day=monthrange(day.year, day.month)[1])),
        "year": (date(day.year, 1, 1), date(day.year, 12, 31)),
    }[unit]
    return first if end == "first" else last


def _from_now(text: str) -> str | None:
    """The plain spelling of a span or a named period."""
    span, name = "".join(text.lower().split()), re.sub(r"[\s_]+", "-", text.strip().lower())
    return span if _SPAN.fullmatch(span) else name if _NAMED.fullmatch(name) else None


def _is_reversed(since: date | None, until: date | None) -> bool:
    """A day, a local time and a time with an offset can each be compared only with their own kind."""
    kinds = {(type(moment), getattr(moment, "tzinfo", None) is None) for moment in (since, until)}
    return since is not None and until is not None and len(kinds) == 1 and since > until
