"""The costliest stretches of a long turn, as `ccetl explain SESSION` prints them."""

from collections.abc import Sequence
from typing import Any

from ccetl.base.wording import counted
from ccetl.cli.output.cells import dollars
from ccetl.cli.output.page import Table, Terminal

_MOST_ROWS = 6


def print_stretches(stretches: Sequence[dict[str, Any]], show_command: str, page: Terminal) -> None:
    if not stretches:
        return
    whole = sum(stretch["cost_usd"] or 0 for stretch in stretches)

    def figures(rows: Sequence[dict[str, Any]]) -> list[str]:
        cost = sum(row["cost_usd"] or 0 for row in rows)
        share = f"{cost / whole:.0%}" if whole and cost >= whole / 200 else "<1%" * bool(cost)
        return [f"{sum(row['calls'] for row in rows):,}", dollars(cost) if cost else "no price", share]

    shown = stretches if len(stretches) <= _MOST_ROWS else stretches[: _MOST_ROWS - 1]
    rows = [
        [row["stretch"], f"{row['started_at']:%H:%M}" if row["started_at"] else "", *figures([row])] for row in shown
    ]
    if others := stretches[len(shown) :]:
        rows.append([counted(len(others), "other"), "", *figures(others)])
    page.tables(Table([f"Inside turn {stretches[0]['turn_number']}", "from", "calls", "cost", "of the turn"], rows))
    page.text("This shows all of it on a page, with a picture of the session:")
    page.code("Run", show_command.replace("ccetl show", "ccetl show --open", 1))
