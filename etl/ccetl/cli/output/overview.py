"""`ccetl report` with no view: the totals, the top tools and what needs attention, on one screen."""

import math
from typing import TYPE_CHECKING, Any

from ccetl.base.wording import counted
from ccetl.cli.output.cells import dollars, minute, percent
from ccetl.cli.output.layout import hanging, screen_width
from ccetl.cli.output.rows import Format, print_rows
from ccetl.cli.output.terminal import say

if TYPE_CHECKING:
    from ccetl.model.query.database import Database

_TOP_TOOLS = 5
_TOOL_COLUMNS = ("tool_name", "calls", "errors", "denials", "error_rate")


def print_overview(database: "Database", output: Format, limit: int | None) -> None:
    queries = (
        "from usage_summary",
        f"select {', '.join(_TOOL_COLUMNS)} from tool_frequency limit {limit or _TOP_TOOLS}",
        "select topic, finding, count, advice from load_health where needs_attention",
    )
    database.prepare(*queries)
    (totals,), tools, findings = map(database.rows, queries)
    if output is not Format.TABLE:
        overview = totals | {"top_tools": tools, "needs_attention": findings}
        print_rows(list(overview), [list(overview.values())], output)
        return
    width = screen_width()
    for label, text in _summary(totals).items():
        say(hanging(f"{label:<10}", text, width))
    if tools:
        say()
        print_rows(_TOOL_COLUMNS, [list(tool.values()) for tool in tools], output)
    say("\nNeeds attention (`ccetl report load_health`)" if findings else "\nNothing needs attention.")
    for finding in findings:
        say(hanging("- ", f"{finding['finding']} ({finding['count']:,}). {finding['advice']}", width))


def _summary(totals: dict[str, Any]) -> dict[str, str]:
    if not totals["prompts"] and not totals["calls"]:
        return {"Activity": "No prompts or model calls."}
    counts = {"session": totals["sessions"], "prompt": totals["prompts"], "model call": totals["calls"]}
    hit_rate = "" if totals["hit_rate"] is None else f"{percent(totals['hit_rate'])} hit rate, "
    return {
        "Span": f"{minute(totals['first_ts'])} to {minute(totals['last_ts'])}" if totals["first_ts"] else "undated",
        "Activity": ", ".join(counted(count, noun) for noun, count in counts.items()),
        "Cost": _cost(totals),
        "Tokens": f"{totals['input_tokens']:,} input, {totals['output_tokens']:,} output{_in_all(totals)}",
        "Cache": f"{hit_rate}{totals['cache_read_tokens']:,} tokens read, {totals['cache_write_tokens']:,} written",
    }


def _cost(totals: dict[str, Any]) -> str:
    if totals["cost_usd"] is None:
        return f"unknown: {counted(totals['unpriced_calls'], 'call')} with no price"
    doubts = (
        (totals["unpriced_calls"], "call", "with no price"),
        (totals["lower_bound_calls"], "call", "with output counted in part"),
        (totals["unlogged_subagents"], "subagent", "with no log"),
    )
    reasons = ", ".join(f"{counted(count, noun)} {reason}" for count, noun, reason in doubts if count)
    amount = math.floor(round(totals["cost_usd"] * 100, 6)) / 100 if reasons else totals["cost_usd"]
    cost = f"{dollars(amount)} at {'your prices' if totals['own_price_calls'] else 'list price'}"
    estimate = dollars(totals["estimated_cost_usd"] or totals["cost_usd"])  # An older export has none.
    in_all = "" if estimate == dollars(totals["cost_usd"]) else f"; about {estimate} with the missing output estimated"
    return f"at least {cost} ({reasons}){in_all}" if reasons else cost


def _in_all(totals: dict[str, Any]) -> str:
    estimate = totals["estimated_output_tokens"]
    return "" if estimate in (None, totals["output_tokens"]) else f" logged, about {estimate:,} in all"
