"""What Claude Code hands to a status line on stdin. Whatever is missing or makes no sense is left out."""

import json
import re
from typing import Any, NamedTuple

_CONTEXT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_LAST_SECOND = 2**37


class Limit(NamedTuple):
    limit_name: str
    used_percentage: float
    resets_at: int | None  # Unix seconds.


class Given(NamedTuple):
    limits: list[Limit]
    context_tokens: int | None
    context_percentage: float | None
    session_id: object
    session_cost_usd: float | None  # The client's own running total, at list price.


def read_given(data: bytes) -> Given:
    try:
        status = _as_object(json.loads(data.decode("utf-8-sig", errors="replace")))
    except (ValueError, RecursionError):
        status = {}
    limits = []
    for name, limit in _as_object(status.get("rate_limits")).items():
        used = _as_number(_as_object(limit).get("used_percentage"), below=1000)
        if used is not None and re.fullmatch(r"[\w-]{1,64}", name):
            resets_at = _as_number(limit.get("resets_at"), below=_LAST_SECOND)
            limits.append(Limit(name, round(used, 2), round(resets_at) if resets_at else None))
    context = _as_object(status.get("context_window"))
    counts = [_as_number(_as_object(context.get("current_usage")).get(name), below=2**40) for name in _CONTEXT_COUNTS]
    tokens = round(sum(count or 0 for count in counts)) or None
    share = _as_number(context.get("used_percentage"), below=1000)
    cost = _as_number(_as_object(status.get("cost")).get("total_cost_usd"), below=10**9)
    return Given(limits, tokens, share, status.get("session_id"), cost)


def _as_object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _as_number(value: object, *, below: int) -> float | None:
    try:
        number = float(str(value))
    except ValueError:
        return None
    return number if 0 <= number < below else None
