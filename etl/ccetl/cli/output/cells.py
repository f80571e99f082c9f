"""Values as people read them. A column's name gives its unit."""

import math
import re
from collections.abc import Callable, Sequence
from datetime import datetime
from decimal import Decimal
from functools import partial
from typing import Any

from ccetl.cli.output.values import as_text

# These also match what DuckDB calls an unnamed column, such as sum(cost_usd).
_COUNT = re.compile(r"count\w*\(")
_DOLLARS = re.compile(r"(\b|_)usd\b")
_SHARE = re.compile(r"(\b|_)(share|rate)\)*$")
_LABEL = re.compile(r"(\b|_)(id|key|offset|year|pull_request)\b")
_MOST_DECIMALS = 4


def is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def dollars(amount: float, decimals: int = 2) -> str:
    if 0 < amount < 0.5 / 10**decimals:
        return f"<${1 / 10**decimals:.{decimals}f}"
    return f"{'-' if round(amount, decimals) < 0 else ''}${abs(amount):,.{decimals}f}"


def percent(share: float) -> str:
    return "<0.1%" if 0 < share < 0.0005 else f"{share:,.1%}"


def minute(moment: datetime | None) -> str:
    return f"{moment:%Y-%m-%d %H:%M}" if moment else "undated"


def formatter(name: str, sample: Sequence[Any]) -> Callable[[Any], str]:
    """The sample settles the number of decimals, so that a column's points line up."""
    write_number = _number_formatter(name.lower(), [abs(value) for value in sample if is_number(value)])

    def write(value: Any) -> str:
        if isinstance(value, str):
            return value
        if is_number(value):
            return write_number(value) if math.isfinite(value) else str(value)
        if isinstance(value, datetime):
            return value.replace(tzinfo=None).isoformat(" ", "seconds")
        return as_text(value)

    return write


def _number_formatter(name: str, sizes: list[Any]) -> Callable[[Any], str]:
    unit = "" if _COUNT.match(name) else name
    if _DOLLARS.search(unit):
        return partial(dollars, decimals=_MOST_DECIMALS if 0 < max(sizes, default=0) < 0.1 else 2)
    if _SHARE.search(unit):
        return percent
    if _LABEL.search(unit):
        return str
    floats = [size for size in sizes if isinstance(size, float)]
    enough = (places for places in range(1, _MOST_DECIMALS) if all(round(size, places) == size for size in floats))
    return partial(_grouped, decimals=next(enough, _MOST_DECIMALS) if floats else _MOST_DECIMALS)


def _grouped(number: float | Decimal, decimals: int) -> str:
    if not isinstance(number, float):
        return f"{number:,}"
    return f"{number:,.{decimals}f}" if round(number, decimals) or not number else f"{number:.2g}"
