"""Counts, lists and ages, as messages word them."""

import time
from collections.abc import Sequence
from datetime import timedelta


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def first_few(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def behind(reason: str, loaded_at: float | None) -> str:
    """For an answer that may lack the newest logs."""
    age = "earlier" if loaded_at is None else f"{age_in_words(timedelta(seconds=time.time() - loaded_at))} ago"
    return f"{reason}. This answer is from what was loaded {age}."


def age_in_words(age: timedelta) -> str:
    for unit in ("days", "hours", "minutes"):
        if (count := age // timedelta(**{unit: 1})) >= 2:
            return f"{count:,} {unit}"
    return "a moment"


def duration_in_words(milliseconds: float | None) -> str:
    if milliseconds is None:
        return ""
    minutes, seconds = divmod(round(milliseconds / 1000), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours:,}h {minutes:02}m" if hours else f"{minutes}m {seconds:02}s" if minutes else f"{seconds}s"


def masked_in_words(count: int) -> str:
    if not count:
        return "No secret was found to mask."
    return f"Masked {counted(count, 'secret')}. `ccetl secrets` says which, and each should be revoked."


def rounded_dollars(amount: float, decimals: int = 2) -> str:
    """Without a sign. A sum's last digits depend on the order of its rows, so they must not decide a half cent."""
    millionths = round(abs(amount) * 1_000_000)
    return f"${(millionths + 10 ** (6 - decimals) // 2) // 10 ** (6 - decimals) / 10**decimals:,.{decimals}f}"


def calls_in_words(calls: int, cost_usd: float | None) -> str:
    """Such as "3 calls ($0.40)", for calls that an answer leaves out."""
    cost = "no price" if cost_usd is None else "under $0.01" if 0 < cost_usd < 0.005 else rounded_dollars(cost_usd)
    return f"{counted(calls, 'call')} ({cost})"
