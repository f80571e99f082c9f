"""Values as people read them. A number with no unit is printed as it is."""

import math
from collections.abc import Callable, Sequence
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from typing import Any

from ccetl.base.wording import rounded_dollars
from ccetl.cli.output.values import as_text, without_noise

_MOST_DECIMALS = 4
NO_GROUP = "(none)"  # For the rows that have no value to be grouped by. A blank would look like a total.


def is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def dollars(amount: float, decimals: int = 2) -> str:
    if 0 < amount < 0.5 / 10**decimals:
        return f"<${1 / 10**decimals:.{decimals}f}"
    return f"{'-' if round(amount, decimals) < 0 else ''}{rounded_dollars(amount, decimals)}"


def percent(share: float) -> str:
    return "<0.1%" if 0 < share < 0.0005 else f"{share:,.1%}"


def minute(moment: datetime | None) -> str:
    return f"{moment:%Y-%m-%d %H:%M}" if moment else "undated"


def formatter(unit: str | None, sample: Sequence[Any]) -> Callable[[Any], str]:
    """The sample settles the number of decimals, so that a column's points line up."""
    write_number = _number_formatter(unit, [abs(value) for value in sample if is_number(value)])

    def write(value: Any) -> str:
        if isinstance(value, str):
            return value
        if is_number(value):
            return write_number(value) if math.isfinite(value) else str(value)
        if isinstance(value, datetime):
            return value.replace(tzinfo=None).isoformat(" ", "seconds")
        if isinstance(value, date) and unit == "month":
            return f"{value:%Y-%m}"
        return as_text(value)

    return write


def _number_formatter(unit: str | None, sizes: list[Any]) -> Callable[[Any], str]:
    if unit == "dollars":
        return partial(dollars, decimals=_MOST_DECIMALS if 0 < max(sizes, default=0) < 0.1 else 2)
    if unit == "share":
        return percent
    if unit != "number":
        return lambda number: str(without_noise(number) if isinstance(number, float) else number)
    floats = [size for size in sizes if isinstance(size, float)]
    enough = (places for places in range(1, _MOST_DECIMALS) if all(round(size, places) == size for size in floats))
    return partial(_grouped, decimals=next(enough, _MOST_DECIMALS) if floats else _MOST_DECIMALS)


def _grouped(number: float | Decimal, decimals: int) -> str:
    if not isinstance(number, float):
        return f"{number:,}"
    return f"{number:,.{decimals}f}" if abs(number) >= 0.001 or not number else f"{number:.4g}"
