"""Splits the difference between two periods' costs into parts that add up to it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

# For each part, the quantities in `daily_cost_drivers` whose change it stands for, each with its cost.
_DRIVERS = {
    "context": {"carried_tokens": "carried_usd"},
    "cache_misses": {"rewritten_tokens": "rewritten_usd"},
    "new_input": {"new_tokens": "new_usd"},
    "output": {"output_tokens": "output_usd", "web_searches": "web_search_usd"},
}
TITLES = {
    "calls": "Number of calls",
    "context": "Size of context",
    "models": "Models and rates",
    "cache_misses": "Cache misses",
    "new_input": "New input",
    "output": "Output",
}
_CAUSES = {  # Of a rise, and of a fall.
    "calls": ("there were more calls", "there were fewer calls"),
    "context": ("each call carried more context", "each call carried less context"),
    "models": ("the models or their rates were dearer", "the models or their rates were cheaper"),
    "cache_misses": ("each call lost more to cache misses", "each call lost less to cache misses"),
    "new_input": ("each call had more new input", "each call had less new input"),
    "output": ("each call gave more output", "each call gave less output"),
}

Days = Iterable[Mapping[str, Any]]


class _Pair(NamedTuple):
    before: float
    after: float


@dataclass(frozen=True)
class Part:
    """`before` and `after` are calls for `calls`, a price level that starts at 1 for `models`, else tokens per call."""

    name: str
    change_usd: float
    before: float
    after: float


@dataclass(frozen=True)
class Change:
    before_usd: float
    after_usd: float
    before_calls: int
    after_calls: int
    parts: list[Part]

    @property
    def main_cause(self) -> str | None:
        """In words, the largest part that moved the cost the way that it went. None if it hardly moved."""
        difference = self.after_usd - self.before_usd
        if abs(difference) <= 1e-4 * max(self.before_usd, self.after_usd):
            return None
        main = max(self.parts, key=lambda part: part.change_usd * difference)
        return _CAUSES[main.name][difference < 0]


def change_between(before: Days, after: Days, *, per_call: bool = False) -> Change | None:
    """From each period's rows of `daily_cost_drivers`. None unless both have a priced call.

    A driver's cost is calls x quantity per call x price. What one period has more of gets that period's price,
    and a change within each call or token applies only to as many as both periods have. So no part is larger than the
    costlier period. With `per_call`, all dollars are those of an average call.
    """
    periods = list(before), list(after)

    def total(column: str) -> _Pair:
        return _Pair(*(sum(day[column] or 0 for day in days) for days in periods))

    calls = total("calls")
    if not all(calls):
        return None
    weight = _Pair(1, 1) if per_call else calls
    changes, sizes = dict.fromkeys(TITLES, 0.0), {"calls": calls}
    at_prices = [0.0, 0.0]
    for part, drivers in _DRIVERS.items():
        for quantity, cost in drivers.items():
            size, price = _ratio(total(quantity), calls), _ratio(total(cost), total(quantity))
            changes["calls"] += _cost_of_surplus(weight, _ratio(total(cost), calls))
            changes[part] += min(weight) * _cost_of_surplus(size, price)
            changes["models"] += min(weight) * min(size) * (price.after - price.before)
            sizes.setdefault(part, size)
            at_prices = [so_far + sum(size) * rate for so_far, rate in zip(at_prices, price, strict=True)]
    sizes["models"] = _Pair(1, at_prices[1] / at_prices[0] if at_prices[0] else 1)
    costs = _ratio(total("cost_usd"), calls) if per_call else total("cost_usd")
    parts = [Part(name, usd, *sizes[name]) for name, usd in changes.items() if name != "calls" or not per_call]
    return Change(costs.before, costs.after, int(calls.before), int(calls.after), parts)


def rounded(change: Change, decimals: int = 2) -> list[float]:
    """The parts, rounded so that they still add up to the difference between the rounded costs."""
    unit = 10**decimals
    exact = [part.change_usd * unit for part in change.parts]
    whole = [round(value) for value in exact]
    wanted = round(round(change.after_usd, decimals) * unit) - round(round(change.before_usd, decimals) * unit)
    step = 1 if wanted > sum(whole) else -1
    for _ in range(abs(wanted - sum(whole))):
        whole[max(range(len(whole)), key=lambda at: (exact[at] != 0, step * (exact[at] - whole[at])))] += step
    return [value / unit for value in whole]


def _ratio(amount: _Pair, quantity: _Pair) -> _Pair:
    """A period that bought none of something has no price of its own, and takes the other's."""
    known = [usd / count for usd, count in zip(amount, quantity, strict=True) if count] or [0.0]
    return _Pair(known[0], known[-1])


def _cost_of_surplus(amount: _Pair, price: _Pair) -> float:
    """The change in an amount, at the price of the period that has more of it."""
    return (amount.after - amount.before) * (price.after if amount.after > amount.before else price.before)
