"""Today, this month and the costliest running session, each against its limit."""

from calendar import monthrange
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from ccetl.answers.insight.periods import on_clock
from ccetl.answers.insight.survey import Row
from ccetl.base.budget import Budget
from ccetl.base.sql_files import sql_text
from ccetl.model.pricing.table import price_table
from ccetl.model.query import base_views
from ccetl.model.query.database import Database
from ccetl.model.query.filters import zone_named
from ccetl.model.query.scope import Scope

RUNNING = timedelta(hours=1)  # A session is running if it made a call this recently.
_NOTHING: Row = {"session_id": None, "calls": 0, "cost_usd": 0, "unpriced_calls": 0, "lower_bound_calls": 0}


@dataclass
class BudgetLine:
    """A row of `ccetl budget --format json`."""

    budget: str  # day, month or session
    period: str | None  # The day, the month, or the session's id. None if no session is running.
    limit_usd: float | None
    spent_usd: float
    is_over: bool
    calls: int
    unpriced_calls: int
    lower_bound_calls: int
    projected_usd: float | None = None  # Where the month ends, if the rest of it costs as much a day.
    plan_usd: float | None = None
    list_price_usd: float | None = None  # The month's work at list price, to set against the plan.


@dataclass
class BudgetReport:
    lines: list[BudgetLine]
    undated: Row | None  # The totals of the calls that have no time.
    has_own_prices: bool
    matches_nothing: bool  # A mistyped filter would otherwise pass every limit.
    is_month_cut_short: bool  # By a `since` filter.


def check_budget(database: Database, budget: Budget) -> BudgetReport:
    """An `until` filter that lies in the past moves "now" there, so that a month which has ended can be checked."""
    zone = zone_named(database.timezone) or UTC
    now = datetime.now(zone)
    now = min(now, _moment(database.scope.until, time.max, zone) or now)
    spent = _spending(database, now)
    lines = []
    for name, period in {"day": str(now.date()), "month": f"{now:%Y-%m}", "session": None}.items():
        row, limit = spent.get(name, _NOTHING), getattr(budget, name)
        usd = row["cost_usd"] or 0.0
        counts = (row[column] for column in ("calls", "unpriced_calls", "lower_bound_calls"))
        lines.append(BudgetLine(name, period or row["session_id"], limit, usd, bool(limit and usd > limit), *counts))
    month, has_own_prices = lines[1], any(row["own_price_calls"] for row in spent.values())
    month.projected_usd = round(month.spent_usd / _share_of_month_gone(now), 2)
    if budget.plan:
        month.plan_usd = budget.plan
        month.list_price_usd = _at_list_price(database, now) if has_own_prices else month.spent_usd
    is_filtered = replace(database.scope, since=None, until=None) != Scope()
    matches_nothing = is_filtered and not spent and not database.rows("select 1 from usage limit 1")
    since = _moment(database.scope.since, time.min, zone)
    is_month_cut_short = since is not None and since > datetime(now.year, now.month, 1, tzinfo=zone)
    return BudgetReport(lines, spent.get("undated"), has_own_prices, matches_nothing, is_month_cut_short)


def _moment(when: date | datetime | None, time_of_day: time, zone: tzinfo) -> datetime | None:
    if not (when := on_clock(when, zone)):
        return None
    moment = when if isinstance(when, datetime) else datetime.combine(when, time_of_day)
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def _spending(database: Database, now: datetime) -> dict[str, Row]:
    parameters = {"day": now.date(), "running_since": (now - RUNNING).isoformat()}
    return {row["budget"]: row for row in database.rows(sql_text("commands/budget/spending"), parameters)}


def _at_list_price(database: Database, now: datetime) -> float | None:
    """Call this last: it takes the user's own prices out of the database. A team's exports cannot say."""
    if database.exports:
        return None
    database.execute(f"create or replace view stored.prices as {base_views.prices(price_table())}")
    return float(_spending(database, now).get("month", _NOTHING)["cost_usd"] or 0)


def _share_of_month_gone(now: datetime) -> float:
    """The first day counts as a whole one, or its first minutes would project a fortune."""
    gone = now.replace(tzinfo=None) - datetime.combine(date(now.year, now.month, 1), time.min)
    return max(gone / timedelta(days=1), 1) / monthrange(now.year, now.month)[1]
