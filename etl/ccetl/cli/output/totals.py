"""What a reader must know of a sum of costs: its prices, and whether it is a lower bound."""

from collections.abc import Mapping
from typing import Any

from ccetl.base.wording import counted
from ccetl.cli.output.cells import dollars

_DOUBTS = {
    "unpriced_calls": ("call", "with no price"),
    "lower_bound_calls": ("call", "with output counted in part"),
    "unlogged_subagents": ("subagent", "with no log"),
}


def doubts_in_words(totals: Mapping[str, Any]) -> str:
    """Empty where the cost is exact."""
    return ", ".join(
        f"{counted(totals[name], noun)} {why}" for name, (noun, why) in _DOUBTS.items() if totals.get(name)
    )


def cost_in_words(totals: Mapping[str, Any]) -> str:
    return f"{'at least ' if doubts_in_words(totals) else ''}{dollars(totals['cost_usd'])}"


def prices_in_words(totals: Mapping[str, Any], *, are_exporters: bool) -> str:
    if not totals["own_price_calls"]:
        return "list price"
    return "each exporter's own prices" if are_exporters else "your prices"
