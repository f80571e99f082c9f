"""What both commands start from: the period, its totals, and what a reader must know about them."""

from dataclasses import dataclass
from datetime import UTC, date, tzinfo
from typing import Any

from ccetl.answers.insight.periods import Period, last_days, on_clock, period_before
from ccetl.base.errors import NotExportedError
from ccetl.base.sql_files import sql_text
from ccetl.base.wording import calls_in_words, counted
from ccetl.model.query.database import Database, Opener
from ccetl.model.query.filters import Filters, scope_of, zone_named

Row = dict[str, Any]


@dataclass(frozen=True)
class Calendar:
    """When there were calls, under every filter but the dates."""

    asked: Period
    days: list[date]
    undated: Row | None  # The number and cost of the calls that have no time.
    zone: tzinfo

    @property
    def period(self) -> Period:
        return self.asked if self.asked.since else last_days(self.days, self.asked.until) or self.asked

    def before(self, period: Period) -> Period | None:
        if period.since is None:
            return None
        if period.days_with_calls:
            return last_days([day for day in self.days if day < period.since])
        return period_before(period.since, period.until, self.zone)

    def remarks(self, period: Period) -> list[str]:
        if not self.undated or not (period.since or period.until):
            return []
        return [f"Left out for having no time: {calls_in_words(self.undated['calls'], self.undated['cost_usd'])}."]


def calendar_of(opened: Opener, filters: Filters) -> Calendar:
    with opened(Period().within(filters)) as database:
        calls = {row["day"]: row for row in database.rows(query("days"))}
        timezone = database.timezone
    scope = scope_of(filters, timezone)
    zone = zone_named(timezone) or UTC
    since, until = (on_clock(end, zone) for end in (scope.since, scope.until))
    undated = calls.pop(None, None)
    return Calendar(Period(since, until), list(calls), undated, zone)


def drivers_in(opened: Opener, filters: Filters, period: Period | None) -> list[Row]:
    if period is None:
        return []
    with opened(period.within(filters)) as database:
        return database.rows("from daily_cost_drivers")


def totals_in(database: Database) -> Row:
    """Call this first: it materialises `usage` for the later queries."""
    database.keep("usage", without=["message_id", "request_id"])
    (totals,) = database.rows(query("totals"))
    return totals


def query(name: str) -> str:
    return sql_text(f"commands/explain/{name}")


def rows_or_left_out(database: Database, sql: str, subject: str, left_out: list[str]) -> list[Row]:
    """Exports hold no text and fewer tables. What they cannot answer is added to `left_out`."""
    try:
        return database.rows(sql)
    except NotExportedError:
        left_out.append(subject)
        return []


def remarks_on_older_logs(database: Database) -> list[str]:
    ((sessions, older),) = database.execute(query("unseen_prompts")).fetchall()
    if not older:
        return []
    logs = "This log is" if sessions == 1 else f"The logs of {older:,} of {sessions:,} sessions are"
    return [
        f"{logs} too old to show the system prompt, the tools or the top-level CLAUDE.md. "
        "Claude Code logs them in its transcripts from 2.1.305 on."
    ]


def remarks_on_aliases(database: Database) -> list[str]:
    """Exports hold no paths, on which the guess rests."""
    aliases = [] if database.exports else database.rows("select distinct alias from likely_aliases order by 1 limit 3")
    return [
        f"These are likely one repository. To join them, add under [repositories] in config.toml: {row['alias']}"
        for row in aliases
    ]


def remarks_on(totals: Row, left_out: list[str]) -> list[str]:
    remarks = []
    if totals["unpriced_calls"]:
        models = ", ".join(model or "an unnamed model" for model in totals["unpriced_models"])
        remarks.append(
            f"No dollar figure includes {counted(totals['unpriced_calls'], 'call')} with no price: {models}."
        )
    if totals["lower_bound_calls"]:
        more = totals["unlogged_output_usd"]
        estimate = f", which cost an estimated ${more:,.2f} more" if more >= 0.005 else ""
        remarks.append(f"Output is logged only in part for {counted(totals['lower_bound_calls'], 'call')}{estimate}.")
    if totals["unlogged_subagents"]:
        remarks.append(f"No figure includes {counted(totals['unlogged_subagents'], 'subagent')} that left no log.")
    if left_out:
        remarks.append(f"Left out, since the exports lack what it needs: {', '.join(dict.fromkeys(left_out))}.")
    return remarks
