from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ccetl.answers.insight.change import change_between, rounded
from ccetl.answers.insight.periods import Period, last_days, period_before

PRICES = {"carried": 0.2e-6, "rewritten": 4.8e-6, "new": 5e-6, "output": 20e-6}
USUAL = {"carried": 100_000, "rewritten": 1000, "new": 2000, "output": 500}  # $0.0448 a call.


def day(calls=100, price_level=1, searches=0, **tokens):
    row = {"calls": calls, "web_searches": searches, "web_search_usd": searches * 0.01}
    for name, size in (USUAL | tokens).items():
        row |= {f"{name}_tokens": calls * size, f"{name}_usd": calls * size * PRICES[name] * price_level}
    return row | {"cost_usd": sum(usd for name, usd in row.items() if name.endswith("_usd"))}


@pytest.mark.parametrize(
    ("after", "part", "usd"),
    [
        (day(calls=150), "calls", 2.24),
        (day(carried=300_000), "context", 4),
        (day(price_level=0.5), "models", -2.24),
        (day(rewritten=0), "cache_misses", -0.48),
        (day(new=3000), "new_input", 0.5),
        (day(output=100), "output", -0.8),
        (day(searches=30), "output", 0.3),
    ],
)
def test_a_single_cause_gets_the_whole_change(after, part, usd):
    parts = change_between([day()], [after]).parts
    assert {one.name: round(one.change_usd, 9) for one in parts if round(one.change_usd, 9)} == {part: usd}


sizes = st.just(0) | st.integers(1, 900_000)
days = st.builds(day, st.integers(1, 5000), st.floats(0, 9), st.integers(0, 9), **dict.fromkeys(USUAL, sizes))
periods = st.lists(days, min_size=1, max_size=3)


@given(periods, periods, st.booleans())
def test_the_parts_add_up_also_in_whole_cents_and_reverse_with_the_periods(before, after, per_call):
    change = change_between(before, after, per_call=per_call)
    parts = [part.change_usd for part in change.parts]
    assert sum(parts) == pytest.approx(change.after_usd - change.before_usd, abs=1e-6)
    cents = [round(float(f"{usd:.2f}") * 100) for usd in (change.before_usd, change.after_usd, *rounded(change))]
    assert sum(cents[2:]) == cents[1] - cents[0]
    assert rounded(change) == pytest.approx(parts, abs=0.02)
    assert max(map(abs, parts)) <= max(change.before_usd, change.after_usd) + 1e-6
    backwards = change_between(after, before, per_call=per_call)
    assert [-part.change_usd for part in backwards.parts] == pytest.approx(parts, abs=1e-6)


def test_a_month_with_one_large_call_is_cheaper_for_having_fewer_calls():
    change = change_between([day(calls=1500)], [day(calls=1, carried=0, rewritten=0, new=34_000)])
    parts = {part.name: usd for part, usd in zip(change.parts, rounded(change), strict=True) if usd}
    assert parts == {"calls": -67.16, "context": -0.02, "new_input": 0.16}
    assert change.main_cause == "there were fewer calls"


def test_there_is_no_change_from_nothing():
    unpriced = dict.fromkeys(day()) | {"calls": 0}
    assert change_between([], [day()]) is change_between([day()], [unpriced]) is None


def test_the_default_period_skips_days_without_calls():
    days = [date(2026, 6, number) for number in (1, 2, 3, 8, 9, 10, 11, 12, 20)]
    assert last_days(days) == Period(date(2026, 6, 3), date(2026, 6, 20), 7)
    assert last_days(days, date(2026, 6, 7)) == Period(date(2026, 6, 1), date(2026, 6, 3), 3)
    assert last_days(days, date(2026, 5, 31)) is None


def test_the_period_before_is_as_long_and_ends_where_this_begins():
    tokyo, tick = ZoneInfo("Asia/Tokyo"), timedelta(microseconds=1)
    assert period_before(date(2026, 6, 8), date(2026, 6, 14), UTC) == Period(date(2026, 6, 1), date(2026, 6, 7))
    noon = datetime(2026, 6, 8, 12, tzinfo=tokyo)
    before = period_before(noon.replace(tzinfo=None), date(2026, 6, 8), tokyo)
    assert before == Period(noon - timedelta(hours=12) + tick, noon - tick)
    assert period_before(date(1, 1, 2), None, UTC) is period_before(date(2999, 1, 1), None, UTC) is None


@pytest.mark.parametrize(
    ("since", "until", "before"),
    [
        ("2025-11-01", "2025-11-30", "2025-10-01 to 2025-10-31"),
        ("2025-01-01", "2025-12-31", "2024-01-01 to 2024-12-31"),
        ("2025-04-01", "2025-06-30", "2025-01-01 to 2025-03-31"),
        ("2026-03-01", None, "2026-02-01 to 2026-02-10"),
        ("2026-03-01", "2026-03-31", "2026-02-01 to 2026-02-10"),
        ("2026-01-01", None, "2025-01-01 to 2025-03-10"),
        ("2026-01-01", "2026-12-31", "2025-01-01 to 2025-03-10"),
        ("2026-03-01", "2026-03-07", "2026-02-22 to 2026-02-28"),
        ("2026-02-01", None, "2025-12-25 to 2026-01-31"),
    ],
)
def test_a_month_or_year_is_set_against_the_one_before_and_a_running_one_against_its_days(
    monkeypatch, since, until, before
):
    class Clock(datetime):
        @classmethod
        def now(cls, tz):
            return cls(2026, 3, 10, tzinfo=tz)

    monkeypatch.setattr("ccetl.answers.insight.periods.datetime", Clock)
    assert str(period_before(date.fromisoformat(since), until and date.fromisoformat(until), UTC)) == before
