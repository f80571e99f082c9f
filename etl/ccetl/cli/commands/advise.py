"""`ccetl advise`."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from ccetl.base.wording import counted
from ccetl.cli import options
from ccetl.cli.output.cells import dollars
from ccetl.cli.output.findings import change_table, print_json, totals_in_words
from ccetl.cli.output.page import PageFormat, Terminal, page_for
from ccetl.model.query.filters import Filters

if TYPE_CHECKING:
    from ccetl.answers.insight.advice import Advice, Comparison

_HOW_TO_READ = (
    "Each saving is for that change alone. They overlap, so do not add them.",
    "On a subscription you save no money, and its limits may weigh tokens otherwise.",
    "A project's settings, and your organisation's, override those in your own settings.json.",
    "After a change, `ccetl advise --changed-on DAY` shows whether it helped.",
)


@options.with_filters
def advise(
    *,
    changed_on: Annotated[
        str | None, Option(metavar="DAY", help="Compare the calls from this day or time on with those before it.")
    ] = None,
    filters: Filters,
    output: options.PageFormatOption = PageFormat.TABLE,
    exports: options.FromOption = None,
    warehouse: options.WarehouseOption = None,
) -> None:
    """Rank changes to Claude Code's settings by what they would have saved. It changes nothing itself.

    The period is by default the last seven days that have calls.

    Example: ccetl advise --since 4w
    """
    from ccetl.answers.insight import advice

    opened = options.opener(warehouse, exports)
    found = advice.advise(opened, filters) if changed_on is None else advice.compare(opened, filters, changed_on)
    if output is PageFormat.JSON:
        print_json(found)
    elif isinstance(found, advice.Advice):
        _print_advice(found, page_for(output))
    else:
        _print_comparison(found, page_for(output))


def _print_advice(found: "Advice", page: Terminal) -> None:
    page.title(f"What to change, {found.period}")
    page.text(totals_in_words(found.totals))
    # A bound is no saving to count on, however large, so those come last.
    for number, row in enumerate(sorted(found.advice, key=lambda row: row["is_bound"]), 1):
        saving = f"{'at most ' if row['is_bound'] else ''}{dollars(row['saving_usd'])}"
        page.heading(f"{number}. {row['action']}: saves {saving} ({row['basis']})")
        page.item("Evidence", row["evidence"])
        page.item("In return", row["trade_off"])
        page.code("Setting", row["how"])
    has_priced_calls = (found.totals["cost_usd"] or 0) > found.totals["other_client_usd"] + 1e-9
    if has_priced_calls and not found.advice:
        page.heading("Nothing to change.")
        page.text("No other setting than today's would have saved $1 and 1%, on enough evidence.")
    elif found.totals["calls"] and not found.advice:
        page.heading("There is no priced call of Claude Code to advise on.")
    page.remarks([*(_HOW_TO_READ if found.advice else ()), *found.remarks])


def _print_comparison(found: "Comparison", page: Terminal) -> None:
    page.title(f"After the change, {found.period}")
    page.text(f"Before it: {found.period_before or 'no calls'}")
    if change := found.change:
        calls = f"{counted(change.before_calls, 'call')} before, and {change.after_calls:,} after."
        ratio = change.after_usd / change.before_usd - 1 if change.before_usd else 0
        verdict = f"{abs(ratio):.0%} {'less' if ratio < 0 else 'more'}" if abs(ratio) >= 0.005 else "the same"
        cause = f", mainly because {change.main_cause}" if change.main_cause and verdict != "the same" else ""
        page.text(f"{calls} The average call now costs {verdict}{cause}." if change.before_usd else calls)
        page.tables(change_table(change, "The average call", decimals=4))
    else:
        page.text("There is nothing to compare: each side needs a call with a price.")
    page.remarks(found.remarks)
