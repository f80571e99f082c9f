"""Limits on spending, from `[budget]` in config.toml or from the flags of `ccetl budget`."""

import re
from typing import NamedTuple

# Two decimals at most, so that 1.000 and 1,5 are refused and not misread.
_DOLLARS = re.compile(r"\$? ?(\d{1,3}(?:,\d{3}){1,3}|\d{0,12})(\.\d{1,2})?(?: ?\$| usd)?", re.IGNORECASE)


class Budget(NamedTuple):
    """In dollars. None is no limit."""

    day: float | None = None
    month: float | None = None
    session: float | None = None
    plan: float | None = None  # What the subscription costs a month.


def amount_of(value: object) -> float:
    """A number above zero, or text such as $1,200.50. Anything else raises a ValueError that says what is wanted."""
    amount = 0.0
    if isinstance(value, str):
        if (found := _DOLLARS.fullmatch(value.strip())) and (found[1] or found[2]):
            amount = float(found[1].replace(",", "") + (found[2] or ""))
    elif isinstance(value, int | float) and not isinstance(value, bool):
        amount = float(value)
    if not 0 < amount < 1e12:
        raise ValueError(f"must be an amount of dollars above 0, such as 50 or 12.50, not {value!r}")
    return amount
