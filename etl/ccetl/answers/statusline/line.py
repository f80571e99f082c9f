"""The line itself."""

from pathlib import Path

from ccetl.answers.statusline.costs import Spent, read_costs
from ccetl.answers.statusline.given import Given, Limit

_LABELS = {"five_hour": "5h", "seven_day": "week", "spend_limit": "spend"}


def parts_of_line(given: Given, root: Path, now: float) -> list[str]:
    shown = [limit for name in _LABELS for limit in given.limits if limit.limit_name == name]
    return list(filter(None, [*(_limit(limit, now) for limit in shown), _context(given), *_costs(given, root, now)]))


def _limit(limit: Limit, now: float) -> str:
    share = f"{_LABELS[limit.limit_name]} {int(limit.used_percentage)}%"  # Rounding up would show 100 too soon.
    if limit.resets_at is None:
        return share
    return f"{share}, resets in {_span(limit.resets_at - now)}" if limit.resets_at > now else f"{share}, since reset"


def _context(given: Given) -> str | None:
    if tokens := given.context_tokens:
        return f"context {tokens}" if tokens < 1000 else f"context {tokens / 1000:.0f}k"
    return f"context {given.context_percentage:.0f}%" if given.context_percentage else None


def _costs(given: Given, root: Path, now: float) -> list[str]:
    """The session's cost and today's, each marked if it is over its limit. The month's is shown only then."""
    costs = read_costs(root, now)
    stored = costs.of_session(given.session_id)
    # Both are lower bounds: the client may start again from zero at a resume, and the last sync may be old.
    live = (given.session_cost_usd or 0) * costs.price_factor
    session = Spent(max(live, stored.usd), stored.has_unpriced_calls)
    parts = [_against("session", session, costs.limits.get("session"))] if session.usd else []
    if costs.age is None:
        return parts
    month, most = costs.of_period("month", now), costs.limits.get("month")
    parts.append(_against("today", costs.of_period("day", now), costs.limits.get("day")))
    parts += [_against("month", month, most)] if most and month.usd > most else []
    parts[-1] += f" ({_span(costs.age)} ago)" if costs.age >= 60 else ""
    return parts


def _against(label: str, spent: Spent, limit: float | None) -> str:
    cost = f"{label} ${spent.usd:,.2f}{'+' * spent.has_unpriced_calls}"
    return f"{cost} OVER ${limit:,.2f}".removesuffix(".00") if limit and spent.usd > limit else cost


def _span(seconds: float) -> str:
    hours, minutes = divmod(max(round(seconds / 60), 1), 60)
    days, hours = divmod(hours, 24)
    return f"{days}d{hours}h" if days else f"{hours}h{minutes:02}m" if hours else f"{minutes}m"
