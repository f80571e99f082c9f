"""`ccetl explain`, on one screen."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from ccetl.base.wording import counted, duration_in_words
from ccetl.cli.output.cells import dollars, minute
from ccetl.cli.output.findings import change_in_words, change_table, totals_in_words
from ccetl.cli.output.page import Table, Terminal
from ccetl.cli.output.stretches import print_stretches

if TYPE_CHECKING:
    from ccetl.answers.insight.explanation import Explanation

Row = dict[str, Any]
_MOST_ROWS = 5
_TOKEN_KINDS = {
    "input": "uncached input",
    "cache_read": "cache reads",
    "cache_write_5m": "cache writes, 5m",
    "cache_write_1h": "cache writes, 1h",
    "web_search": "web searches",
}
_ACTIVITIES = {"model": "the model", "tools": "tools", "person": "waiting for you"}
_PARTS = {
    "tool": "built-in tool",
    "mcp_server": "MCP server",
    "skill": "skill",
    "agent": "agent type",
    "memory": "memory file",
    "hook": "hook",
}
_ORIGINS = {
    "start": "what threads began with",
    "compaction": "what compactions left",
    "earlier": "from before the period",
    "output": "the model's own output",
    "prompt": "prompts and attachments",
    "cleared": "cleared early",
}


def print_explanation(found: "Explanation", page: Terminal) -> None:
    if found.session_id:
        titles = [session["title"] for session in found.sessions if session["title"]]
        is_cut = found.period.since or found.period.until
        page.title(": ".join([f"Session {found.session_id}" + (f", {found.period}" if is_cut else ""), *titles]))
    else:
        page.title(f"Where the money went, {found.period}")
    page.text(totals_in_words(found.totals))
    if outcome := _outcome(found):
        page.text(outcome)
    if found.totals["cost_usd"] is not None:
        page.tables(*_spending(found))
    if found.session_id:
        _print_session(found, page)
    elif found.totals["calls"]:
        _print_period(found, page)
    page.remarks(found.remarks)


def _outcome(found: "Explanation") -> str | None:
    committed = next((row for row in found.cost_by.get("outcome", ()) if row["commits"]), None)
    if not committed or not committed["cost_usd"]:
        return None
    usd, share = _cost(committed["cost_usd"], found)
    return f"{usd} ({share}) went into {counted(committed['commits'], 'commit')}. `ccetl shipped` says what was merged."


def _print_period(found: "Explanation", page: Terminal) -> None:
    if found.change:
        page.heading(change_in_words(found.change))
        page.tables(change_table(found.change, f"Against {found.period_before}"))
    sessions = found.sessions[:3]
    rows = [
        [one["title"] or one["project"] or "untitled", minute(one["first_ts"])[:10], *_calls_and_cost(one, found)]
        for one in sessions
    ]
    page.tables(
        Table(
            [_costliest("sessions", found), "first call", "calls", "cost", ""],
            rows,
            [one["command"] for one in sessions],
        )
    )


def _loaded(row: Row) -> str:
    return "the system prompt" if row["kind"] == "system_prompt" else f"{row['name']} ({row['kind']})"


def _print_session(found: "Explanation", page: Terminal) -> None:
    times = [
        [_ACTIVITIES[row["activity"]], duration_in_words(row["duration_ms"]), _share(row["share"] or 0)]
        for row in found.time
    ]
    page.tables(Table(["Where the time went", "", ""], times))
    turns = [[_turn(turn), *_calls_and_cost(turn, found)] for turn in found.turns[:_MOST_ROWS]]
    page.tables(Table([_costliest("turns", found), "calls", "cost", ""], turns))
    if found.stretches:
        print_stretches(found.stretches, found.sessions[0]["command"], page)
    commits = [[_commit(commit), *_calls_and_cost(commit, found)] for commit in found.commits]
    page.tables(Table([_costliest("commits", found), "calls", "cost", ""], commits))
    if len(found.first_call) > 1:
        parts = [[_part(row), _count(row["estimated_tokens"]), _share(row["share"] or 0)] for row in found.first_call]
        page.tables(Table(["What the first call was made of", "estimated tokens", ""], parts))
    origins = [
        [_ORIGINS.get(row["origin"], f"results of {row['tool_name']}"), f"{row['tokens']:,}", _share(row["share"])]
        for row in found.context[: _MOST_ROWS + 1]
    ]
    page.tables(Table(["What filled the context", "tokens", "of all prompts"], origins))
    loaded = [
        [
            _loaded(row),
            _count(row["uses"]),
            dollars(row["estimated_cost_usd"]),
        ]
        for row in found.loaded[:3]
        if (row["estimated_cost_usd"] or 0) >= 0.01
    ]
    page.tables(Table(["Costliest of what the client loaded", "uses", "estimate"], loaded))
    misses = [
        [row["cause"], f"{row['misses']:,}", f"{row['rewritten_tokens']:,}", *_cost(row["extra_cost_usd"], found)]
        for row in found.cache_misses[:_MOST_ROWS]
    ]
    page.tables(Table(["Cache misses, by cause", "misses", "tokens", "extra", ""], misses))
    if misses:
        costliest = found.cache_misses[0]
        page.text(f"{costliest['cause']}: {costliest['meaning']} {costliest['remedy'] or ''}")
        for miss in found.changed_requests:
            page.text(f"At {minute(miss['ts']) or 'an unknown time'}, the client {miss['changed']}.")
    elif found.totals["calls"] > found.totals["calls_without_cache_rules"]:
        page.heading("No cache misses.")


def _spending(found: "Explanation") -> list[Table]:
    def table(title: str, name: str, label: Callable[[Row], str | None] | None = None, *, rest: str = "") -> Table:
        """Calls with no label come under `rest`, or with none are not shown."""
        costs: dict[str, float] = {}
        for row in found.cost_by[name]:
            if row["cost_usd"]:
                key = (label(row) if label else row[name]) or rest
                costs[key] = costs.get(key, 0) + row["cost_usd"]
        shown = [] if costs.keys() == {rest} else [(key, usd) for key, usd in costs.items() if key]
        return Table([title, "", ""], [[key, *_cost(usd, found)] for key, usd in _few(shown)])

    return [
        table("By kind of token", "token_kind", lambda row: _TOKEN_KINDS.get(row["kind"], row["kind"])),
        table("By size of context", "context_size", _band),
        table("By model", "model"),
        table("By thread", "agent_type", lambda row: "main threads" if row["agent_type"] == "main" else "subagents"),
        *([] if found.session_id else [table("By repository", "repository", rest="unknown")]),
        table("By effort", "effort", rest="not logged"),
        table("Calls for skills", "skill"),
        table("Calls for MCP servers", "mcp_server"),
    ]


def _few(costs: list[tuple[str, float]]) -> Iterable[tuple[str, float]]:
    if len(costs) <= _MOST_ROWS:
        return costs
    others = costs[_MOST_ROWS - 1 :]
    return [*costs[: _MOST_ROWS - 1], (f"{len(others):,} others", sum(usd for _, usd in others))]


def _band(row: Row) -> str:
    least, most = row["min_context_tokens"] // 1000, row["max_context_tokens"]
    if most is None:
        return f"{least}k tokens or more"
    return f"{least}k to {(most + 1) // 1000}k" if least else f"under {(most + 1) // 1000}k"


def _part(part: Row) -> str:
    kind = part["kind"]
    if kind in _PARTS:
        return counted(part["items"], _PARTS[kind])
    return "the system prompt" if kind == "system_prompt" else "your prompt, and the rest"


def _turn(turn: Row) -> str:
    return f"{turn['turn_number']}. {turn['title'] or ''}" if turn["turn_number"] else "with no logged prompt"


def _commit(commit: Row) -> str:
    return f"{(commit['sha'] or 'no hash')[:7]} {commit['subject'] or ''}"


def _count(count: int | None) -> str:
    return "unknown" if count is None else f"{count:,}"


def _costliest(things: str, found: "Explanation") -> str:
    return things.capitalize() if found.totals["cost_usd"] is None else f"Costliest {things}"


def _calls_and_cost(row: Row, found: "Explanation") -> list[str]:
    return [f"{row['calls']:,}", *_cost(row["cost_usd"], found)]


def _cost(usd: float | None, found: "Explanation") -> list[str]:
    whole = found.totals["cost_usd"]
    return ["no price", ""] if usd is None else [dollars(usd), _share(usd / whole) if whole else ""]


def _share(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"
