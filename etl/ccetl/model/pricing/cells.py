"""Reads a price sheet's amounts, counts and dates as people write them. A `ValueError` says what to mend."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime

_FILLERS = (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 2, tzinfo=UTC))


def as_amount(column: str, cell: str, separator: str) -> float:
    digits = re.sub(r"US\$|USD|\$|\s", "", cell)
    if separator != ";" and re.fullmatch(r"[1-9]\d{0,2},\d{3}", digits):
        raise ValueError(f"{column} '{cell}' may hold a decimal or a thousands comma. Write it with a decimal point")
    if not re.fullmatch(r"\+?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d\d?)?", digits):
        raise ValueError(f"{column} is '{cell}', not a number of dollars such as 3.75")
    return float(digits.replace(",", "."))


def as_tokens(cell: str | None) -> int:
    if not cell:
        return -1
    match = re.fullmatch(r"(\d{1,3}(?:[,.\s'_]\d{3}){1,3}|\d{1,12})(?:[.,]00?)?", cell)
    if not match:
        raise ValueError(f"over_tokens is '{cell}', not a whole number such as 200000")
    return int(re.sub(r"\D", "", match[1]))


def as_day(cell: str | None) -> date | None:
    if not cell:
        return None
    with suppress(ValueError):
        return date.fromisoformat(cell)
    from dateutil.parser import parse

    is_year_first, is_dotted = cell[:4].isdigit(), re.match(r"\d\d?\.\d\d?\.\d{4}", cell) is not None
    orders = [False] if is_year_first else [True] if is_dotted else [True, False]
    try:
        # A cell that lacks a part, or can be read both ways, gives more than one date.
        days = {
            parse(cell, dayfirst=order, default=filler, ignoretz=True).date() for order in orders for filler in _FILLERS
        }
    except (ValueError, OverflowError):
        raise ValueError(f"'{cell}' is not a date. Write it as YYYY-MM-DD") from None
    if len(days) > 1:
        raise ValueError(f"the date '{cell}' is ambiguous. Write it as YYYY-MM-DD")
    return days.pop()
