"""The time axis of a session's picture, on which long pauses are folded."""

from bisect import bisect_right
from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import accumulate, pairwise
from typing import NamedTuple

LONG_PAUSE = timedelta(minutes=10)
_FOLD_WIDTH = 0.025  # Of the axis, for one fold.
_MOST_FOLDED = 0.15  # For all of them together.


class Fold(NamedTuple):
    start: float
    end: float
    length: timedelta
    resumed_at: datetime


class Clock:
    """Places on the axis run from 0 to 1."""

    def __init__(self, moments: Iterable[datetime | None]) -> None:
        self._moments = sorted(set(filter(None, moments)), key=datetime.timestamp)
        self._seconds = [moment.timestamp() for moment in self._moments]
        gaps = [later - earlier for earlier, later in pairwise(self._seconds)]
        is_pause = [gap >= LONG_PAUSE.total_seconds() for gap in gaps]
        active = sum(gap for gap, is_folded in zip(gaps, is_pause, strict=True) if not is_folded) or 1
        folded = active * min(_FOLD_WIDTH, _MOST_FOLDED / max(sum(is_pause), 1))
        places = [0, *accumulate(folded if is_folded else gap for gap, is_folded in zip(gaps, is_pause, strict=True))]
        self._places = [place / (places[-1] or 1) for place in places]
        self.folds = [
            Fold(self._places[at], self._places[at + 1], timedelta(seconds=gaps[at]), self._moments[at + 1])
            for at, is_folded in enumerate(is_pause)
            if is_folded
        ]

    def __bool__(self) -> bool:
        return len(self._moments) > 1

    def place_of(self, moment: datetime) -> float:
        """Of one of the moments that it was made from."""
        return self._places[max(bisect_right(self._seconds, moment.timestamp()) - 1, 0)]

    def moment_at(self, place: float) -> datetime:
        at = min(bisect_right(self._places, place), len(self._places) - 1)
        share = (place - self._places[at - 1]) / (self._places[at] - self._places[at - 1])
        seconds = self._seconds[at - 1] + share * (self._seconds[at] - self._seconds[at - 1])
        return datetime.fromtimestamp(seconds, self._moments[at].tzinfo)
