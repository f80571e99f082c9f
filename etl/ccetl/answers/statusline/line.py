"""The line itself."""

import json
from pathlib import Path

from ccetl.answers.statusline.given import Given, Limit
from ccetl.store.location import recent_costs

_LABELS = {"five_hour": "5h", "seven_day": "week", "spend_limit": "spend"}


def parts_of_line(given: Given, root: Path, now: float) -> list[str]:
    shown = [limit for name in _LABELS for limit in given.limits if limit.limit_name == name]
    return list(filter(None, [*(_limit(limit, now) for limit in shown), _context(given), _today(root, now)]))


def _limit(limit: Limit, now: float) -> str:
    share = f"{_LABELS[limit.limit_name]} {int(limit.used_percentage)}%"  # Rounding up would show 100 too soon.
    if limit.resets_at is None:
        return share
    return f"{share}, resets in {_span(limit.resets_at - now)}" if limit.resets_at > now else f"{share}, since reset"


def _context(given: Given) -> str | None:
    if tokens := given.context_tokens:
        return f"context {tokens}" if tokens < 1000 else f"context {tokens / 1000:.0f}k"
    return f"context {given.context_percentage:.0f}%" if given.context_percentage else None


def _today(root: Path, now: float) -> str | None:
    path = recent_costs(root)
    try:
        age = now - path.stat().st_mtime
        today = [day for day in json.loads(path.read_bytes())["days"] if day["starts_at"] <= now < day["ends_at"]]
        cost = f"${sum(day['cost_usd'] or 0 for day in today):,.2f}{'+' * any(day['unpriced_calls'] for day in today)}"
    except (OSError, ValueError, LookupError, TypeError):
        return None
    return f"today {cost}" if age < 60 else f"today {cost} ({_span(age)} ago)"


def _span(seconds: float) -> str:
    hours, minutes = divmod(max(round(seconds / 60), 1), 60)
    days, hours = divmod(hours, 24)
    return f"{days}d{hours}h" if days else f"{hours}h{minutes:02}m" if hours else f"{minutes}m"
