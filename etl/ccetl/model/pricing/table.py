"""The list prices and the user's own, resolved so that at most one row fits any call."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import pairwise, product
from pathlib import Path
from typing import NamedTuple

from ccetl.model.pricing.sheet import EXTRAS, RATES, Price, Sheet, read_list_prices, read_sheet

LIST_PRICES = Path(__file__).with_name("prices.csv")
_ANY_SIZE = 2**62


class Rate(NamedTuple):
    """The prices for calls on or after `since` and before `before`, with a prompt of a size in the given range."""

    canonical_model: str
    is_fast: bool
    since: date
    before: date
    over_tokens: int
    up_to_tokens: int
    is_own: bool  # From the user's sheet, or scaled by their factor.
    input: float
    cache_write_5m: float
    cache_write_1h: float
    cache_read: float
    output: float
    web_search: float
    us_factor: float
    regional_factor: float
    government_factor: float


@dataclass(frozen=True)
class PriceTable:
    rates: list[Rate]
    problems: list[str]  # One message for each bad row of the user's sheet, which is left out.


def price_table(own_sheet: Path | None = None, factor: float = 1) -> PriceTable:
    """`factor` scales the list prices. The user's own rows are what they pay, and stay as they are."""
    listed = read_list_prices(LIST_PRICES)
    if factor != 1:
        listed = [_scaled(price, factor) for price in listed]
    own = read_sheet(own_sheet) if own_sheet and own_sheet.exists() else Sheet()
    extras = {price.model: {name: price.amounts[name] for name in EXTRAS} for price in listed}
    newest_extras = extras[listed[0].model]
    by_model = defaultdict(list)
    for is_own, prices in ((False, listed), (True, own.prices)):
        for price in prices:
            amounts = extras.get(price.model, newest_extras) | price.amounts
            by_model[price.model, price.is_fast].append((is_own, price._replace(amounts=amounts)))
    rates = [rate for prices in by_model.values() for rate in _disjoint(prices)]
    return PriceTable(rates if factor == 1 else [rate._replace(is_own=True) for rate in rates], own.problems)


def _scaled(price: Price, factor: float) -> Price:
    scaled = {name: round(price.amounts[name] * factor, 9) for name in (*RATES, "web_search")}
    return price._replace(amounts=price.amounts | scaled)


def _disjoint(prices: list[tuple[bool, Price]]) -> Iterator[Rate]:
    """Cut dates and sizes at every row's edges. In each cell the user's row wins, then the most specific."""
    days = sorted({day for _, price in prices for day in (price.since, price.before)})
    sizes = sorted({price.over_tokens for _, price in prices} | {_ANY_SIZE})
    ranked = sorted(
        prices, key=lambda pair: (not pair[0], -pair[1].over_tokens, date.max - pair[1].since, pair[1].before)
    )
    for (since, before), (over, up_to) in product(pairwise(days), pairwise(sizes)):
        for is_own, price in ranked:
            if price.since <= since < price.before and price.over_tokens <= over:
                yield Rate(price.model, price.is_fast, since, before, over, up_to, is_own, **price.amounts)
                break
