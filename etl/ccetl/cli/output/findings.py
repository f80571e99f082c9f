"""The words that `explain` and `advise` share."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from ccetl.answers.insight.change import TITLES, Change, Part, rounded
from ccetl.base.wording import counted
from ccetl.cli.output.cells import dollars
from ccetl.cli.output.page import Table
from ccetl.cli.output.terminal import say
from ccetl.cli.output.totals import cost_in_words
from ccetl.cli.output.values import to_json

if TYPE_CHECKING:
    from _typeshed import DataclassInstance


def print_json(findings: "DataclassInstance") -> None:
    say(to_json(_in_billionths(asdict(findings))))


def _in_billionths(value: object, name: str = "") -> object:
    """No price has a digit past a billionth of a dollar."""
    if isinstance(value, dict):
        return {key: _in_billionths(item, str(key)) for key, item in value.items()}
    if isinstance(value, list):
        return [_in_billionths(item, name) for item in value]
    return round(value, 9) if isinstance(value, float) and name.endswith("_usd") else value


def totals_in_words(totals: dict[str, Any]) -> str:
    if not totals["calls"]:
        return "No model calls."
    work = f"{counted(totals['calls'], 'call')} in {counted(totals['sessions'], 'session')}"
    if totals["cost_usd"] is None:
        return f"{work}, none of which has a price."
    prices = "list price" if totals["is_list_price"] else "your prices"
    return f"{cost_in_words(totals).capitalize()} at {prices}, for {work}."


def change_in_words(change: Change) -> str:
    before, after = (round(usd, 2) for usd in (change.before_usd, change.after_usd))
    if before == after or not change.main_cause:
        return "The cost stayed the same."
    moved = f"{'rose' if after > before else 'fell'} by {dollars(abs(after - before))}"
    return f"The cost {moved}, mainly because {change.main_cause}."


def change_table(change: Change, title: str, decimals: int = 2) -> Table:
    parts = sorted(zip(change.parts, rounded(change, decimals), strict=True), key=lambda pair: -abs(pair[0].change_usd))
    rows = [[*_measures(part), _signed(usd, decimals)] for part, usd in parts if usd]
    costs = [round(usd, decimals) for usd in (change.before_usd, change.after_usd)]
    whole = ["Cost", *(dollars(usd, decimals) for usd in costs), _signed(costs[1] - costs[0], decimals)]
    return Table([title, "before", "after", "change"], [*rows, whole])


def _measures(part: Part) -> list[str]:
    if part.name == "models":
        return [f"{TITLES[part.name]} (price level)", f"{part.before:.0%}", f"{part.after:.0%}"]
    unit = "" if part.name == "calls" else " (tokens per call)"
    return [TITLES[part.name] + unit, f"{part.before:,.0f}", f"{part.after:,.0f}"]


def _signed(usd: float, decimals: int) -> str:
    return ("+" if usd > 0 else "") + dollars(usd, decimals)
