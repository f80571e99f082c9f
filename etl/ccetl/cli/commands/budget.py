"""`ccetl budget`."""

from dataclasses import astuple, fields
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from ccetl.base.budget import amount_of
from ccetl.base.errors import UsageError
from ccetl.base.wording import calls_in_words
from ccetl.cli.options import FormatOption, FromOption, WarehouseOption, open_database, with_filters
from ccetl.cli.output.cells import dollars
from ccetl.cli.output.page import Table, Terminal
from ccetl.cli.output.rows import Format, print_rows
from ccetl.cli.output.terminal import say, warn
from ccetl.cli.output.totals import doubts_in_words
from ccetl.model.query.filters import Filters
from ccetl.store.folder import WarehouseFolder

if TYPE_CHECKING:
    from ccetl.answers.insight.budget import BudgetLine, BudgetReport

_OVER = 3  # The exit code, which no error has.


@with_filters
def budget(
    day: Annotated[str | None, Option(metavar="USD", help="The limit for today.")] = None,
    month: Annotated[str | None, Option(metavar="USD", help="The limit for this month.")] = None,
    session: Annotated[str | None, Option(metavar="USD", help="The limit for any one session.")] = None,
    *,
    filters: Filters,
    output: FormatOption = Format.TABLE,
    exports: FromOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Set today, this month and the costliest running session against your limits. Exits 3 if one is passed.

    The limits are in the budget table of config.toml, and a flag overrides one.

    Example: ccetl budget --day 50 --month 600
    """
    from ccetl.answers.insight.budget import BudgetLine, check_budget

    folder = WarehouseFolder.at(warehouse)
    given = {
        name: value for name, value in {"day": day, "month": month, "session": session}.items() if value is not None
    }
    limits = folder.config().budget._replace(**{name: _amount(name, value) for name, value in given.items()})
    with open_database(warehouse, filters, exports, only_spending=True) as database:
        report = check_budget(database, limits)
    if output is Format.TABLE:
        _print_report(report, str(folder.root / "config.toml"))
    else:
        # A program gets the budgets that are set, or all three if none is.
        lines = [line for line in report.lines if line.limit_usd or line.plan_usd] or report.lines
        names = [field.name for field in fields(BudgetLine)]
        print_rows(names, map(astuple, lines), output, {name: "dollars" for name in names if name.endswith("_usd")})
        for remark in _doubts(lines, report):
            warn(remark)
    if any(line.is_over for line in report.lines):
        raise Exit(_OVER)


def _amount(name: str, value: str) -> float:
    try:
        return amount_of(value)
    except ValueError as error:
        raise UsageError(f"--{name} {error}.") from None


def _print_report(report: "BudgetReport", config: str) -> None:
    page, (_, month, session) = Terminal(), report.lines
    over = [f"{_title(line)} is {_left(line)}." for line in report.lines if line.is_over]
    has_limits = any(line.limit_usd for line in report.lines)
    page.title(" ".join(over) or ("No limit is passed." if has_limits else "No limit is set."))
    rows = [
        [_title(line), _spent(line), dollars(line.limit_usd) if line.limit_usd else "none", _left(line)]
        for line in report.lines
        if line.period
    ]
    page.tables(Table([f"At {'your prices' if report.has_own_prices else 'list price'}", "spent", "limit", ""], rows))
    remarks = [] if session.period else ["No session has made a call in the last hour."]
    if month.projected_usd and month.projected_usd - month.spent_usd >= 0.01:
        will_pass = month.limit_usd and not month.is_over and month.projected_usd > month.limit_usd
        ending = ", which is over its limit" if will_pass else ""
        remarks.append(f"At this pace the month will end at {dollars(month.projected_usd)}{ending}.")
    if month.plan_usd:
        worth = month.spent_usd if month.list_price_usd is None else month.list_price_usd
        prices = "the prices above" if month.list_price_usd is None else "list price"
        remarks.append(
            f"The month's work is worth {dollars(worth)} at {prices}, which is {worth / month.plan_usd:.0%} of the "
            f"{dollars(month.plan_usd)} that the plan costs."
        )
    page.remarks([*remarks, *_doubts(report.lines, report)])
    if not has_limits:
        page.heading("To set one, give --day, --month or --session, or add these lines to this file:")
        say(f"  {config}\n\n  [budget]\n  day = 50\n  month = 600")


def _title(line: "BudgetLine") -> str:
    names = {"day": "The day {}", "month": "The month {}", "session": "The running session {:.13}"}
    return names[line.budget].format(line.period)


def _spent(line: "BudgetLine") -> str:
    return ("at least " if doubts_in_words(vars(line)) else "") + dollars(line.spent_usd)


def _left(line: "BudgetLine") -> str:
    if not line.limit_usd:
        return ""
    return f"{dollars(abs(line.limit_usd - line.spent_usd))} {'over' if line.is_over else 'left'}"


def _doubts(lines: list["BudgetLine"], report: "BudgetReport") -> list[str]:
    """Each of these can hide an overrun."""
    remarks = [
        f"{_title(line)} may have cost more: it has {doubts}."
        for line in lines
        if (doubts := doubts_in_words(vars(line)))
    ]
    if report.matches_nothing:
        remarks.append("No call matches the filters. Check how they are spelt, since a wrong one hides all spending.")
    if report.is_month_cut_short:
        remarks.append("--since leaves out the start of the month, so the spending and the forecast may be too low.")
    if undated := report.undated:
        calls = calls_in_words(undated["calls"], undated["cost_usd"])
        remarks.append(f"Left out of every day and month, for having no time: {calls}.")
    return remarks
