"""What to change, and whether a change helped."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from ccetl.answers.insight.change import Change, change_between
from ccetl.answers.insight.periods import Period, last_days, on_clock
from ccetl.answers.insight.survey import (
    Row,
    calendar_of,
    drivers_in,
    remarks_on,
    remarks_on_older_logs,
    rows_or_left_out,
    totals_in,
)
from ccetl.base.errors import NotExportedError, UsageError
from ccetl.base.wording import calls_in_words, counted
from ccetl.model.query.database import Database, Opener
from ccetl.model.query.filters import Filters, moment_of

# The parts of the view `advice`.
_TOPICS = {
    "_advice_on_lifetimes": "the cache's lifetime",
    "_advice_on_compaction": "the compaction window",
    "_advice_on_sources": "what is loaded and not used",
    "_advice_on_subagents": "subagents' models",
    "_advice_on_results": "large tool results",
    "_advice_on_reads": "repeated reads",
}
_FEW_CALLS = 100


@dataclass
class Advice:
    """What `ccetl advise --format json` prints."""

    period: Period
    totals: Row
    advice: list[Row]  # The rows of the view of that name.
    remarks: list[str]


@dataclass
class Comparison:
    """What `ccetl advise --changed-on DAY --format json` prints. The dollars of `change` are those of one call."""

    period: Period
    period_before: Period | None
    change: Change | None
    remarks: list[str]


def advise(opened: Opener, filters: Filters) -> Advice:
    calendar = calendar_of(opened, filters)
    left_out: list[str] = []
    with opened(calendar.period.within(filters)) as database:
        totals = totals_in(database)
        rows = advice_in(database, left_out) if totals["cost_usd"] else []
        older = [] if database.exports else remarks_on_older_logs(database)
    remarks = [*older, *remarks_on(totals, left_out), *calendar.remarks(calendar.period)]
    if others := totals["other_client_calls"]:
        calls = (
            f"{calls_in_words(others, totals['other_client_usd'] or None)} of {' and '.join(totals['other_clients'])}"
        )
        remarks.append(f"Left out, since the advice is on Claude Code's settings: {calls}.")
    return Advice(calendar.period, totals, rows, remarks)


def compare(opened: Opener, filters: Filters, changed_on: str | date) -> Comparison:
    """The day itself counts as after. Before it come seven days with calls, unless the filters say since when."""
    calendar = calendar_of(opened, filters)
    changed = on_clock(moment_of("--changed-on", changed_on, str(calendar.zone)), calendar.zone)
    if changed is None or changed.year == date.min.year:
        raise UsageError(f"--changed-on cannot be {changed_on}.")
    last = changed - (timedelta(microseconds=1) if isinstance(changed, datetime) else timedelta(days=1))
    before = Period(calendar.asked.since, last) if calendar.asked.since else last_days(calendar.days, last)
    after = Period(changed, calendar.asked.until)
    if after.is_reversed(calendar.zone) or (before and before.is_reversed(calendar.zone)):
        raise UsageError(f"--changed-on {changed_on} must be later than --since, and no later than --until.")
    sides = [drivers_in(opened, filters, period) for period in (before, after)]
    change = change_between(*sides, per_call=True)
    remarks = calendar.remarks(after)
    if unpriced := sum(day["unpriced_calls"] for days in sides for day in days):
        remarks.append(f"Left out for having no price: {counted(unpriced, 'call')}.")
    if change and min(change.before_calls, change.after_calls) < _FEW_CALLS:
        remarks.append(f"With under {_FEW_CALLS} calls on one side, this is too little to judge by.")
    if change:
        remarks.append("The work differed too, so look at the part that the change aimed at.")
    return Comparison(after, before, change, remarks)


def advice_in(database: Database, left_out: list[str]) -> list[Row]:
    """The rows of the view `advice`. On exports, those that they can show, and the other topics go to `left_out`."""
    try:
        return database.rows("from advice")
    except NotExportedError:
        worthwhile = "from {} where saving_usd >= (from _least_saving)"
        parts = [rows_or_left_out(database, worthwhile.format(view), it, left_out) for view, it in _TOPICS.items()]
        return sorted((row for rows in parts for row in rows), key=lambda row: -row["saving_usd"])
