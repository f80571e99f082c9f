"""`ccetl report` with no view: the totals, the top tools and what needs attention, on one screen."""

from typing import TYPE_CHECKING, Any

from ccetl.base.sql_files import sql_text
from ccetl.base.wording import counted
from ccetl.cli.output.cells import dollars, minute, percent
from ccetl.cli.output.layout import hanging, screen_width
from ccetl.cli.output.rows import Format, print_rows
from ccetl.cli.output.terminal import say
from ccetl.cli.output.totals import doubts_in_words, prices_in_words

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
    if database.exports:
        totals |= database.rows(sql_text("commands/report/shared"))[0]
    if output is not Format.TABLE:
        overview = totals | {"top_tools": tools, "needs_attention": findings}
        print_rows(list(overview), [list(overview.values())], output, database.views["usage_summary"].units)
        return
    width = screen_width()
    summary = _summary(totals, prices_in_words(totals, are_exporters=database.has_exporters_prices))
    if totals.get("shared_calls"):
        summary["Shared"] = (
            f"{counted(totals['shared_calls'], 'call')} ({dollars(totals['shared_cost_usd'] or 0)}) are on more than "
            "one machine. They count once, for the one that stored them first."
        )
    for label, text in summary.items():
        say(hanging(f"{label:<10}", text, width))
    if tools:
        say()
        print_rows(
            _TOOL_COLUMNS, [list(tool.values()) for tool in tools], output, database.views["tool_frequency"].units
        )
    say("\nNeeds attention (`ccetl report load_health`)" if findings else "\nNothing needs attention.")
    for finding in findings:
        say(hanging("- ", f"{finding['finding']} ({finding['count']:,}). {finding['advice']}", width))


def _summary(totals: dict[str, Any], prices: str) -> dict[str, str]:
    if not totals["prompts"] and not totals["calls"]:
        return {"Activity": "No prompts or model calls."}
    counts = {"session": totals["sessions"], "prompt": totals["prompts"], "model call": totals["calls"]}
    hit_rate = "" if totals["hit_rate"] is None else f"{percent(totals['hit_rate'])} hit rate, "
    return {
        "Span": f"{minute(totals['first_ts'])} to {minute(totals['last_ts'])}" if totals["first_ts"] else "undated",
        "Activity": ", ".join(counted(count, noun) for noun, count in counts.items()),
        "Cost": _cost(totals, prices),
        "Tokens": f"{totals['input_tokens']:,} input, {totals['output_tokens']:,} output{_in_all(totals)}",
        "Cache": f"{hit_rate}{totals['cache_read_tokens']:,} tokens read, {totals['cache_write_tokens']:,} written",
    }


def _cost(totals: dict[str, Any], prices: str) -> str:
    if totals["cost_usd"] is None:
        return f"unknown: {counted(totals['unpriced_calls'], 'call')} with no price"
    reasons = doubts_in_words(totals)
    cost = f"{dollars(totals['cost_usd'])} at {prices}"
    estimate = dollars(totals["estimated_cost_usd"])
    in_all = "" if estimate == dollars(totals["cost_usd"]) else f"; about {estimate} with the missing output estimated"
    if reasons and cost.startswith("<"):
        cost = f"{dollars(0)} at {prices}"
    return f"at least {cost} ({reasons}){in_all}" if reasons else cost


def _in_all(totals: dict[str, Any]) -> str:
    estimate = totals["estimated_output_tokens"]
    return "" if estimate == totals["output_tokens"] else f" logged, about {estimate:,} in all"
