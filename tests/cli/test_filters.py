"""Dates and ids as people type them."""

from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from builders import Log
from ccetl.base.errors import UsageError
from ccetl.cli.options import _FILTER_FLAGS
from ccetl.model.query.filters import Filters, one_spelling, scope_of
from ccetl.model.query.ids import whole_id


@pytest.mark.parametrize(
    ("words", "zone", "first", "last"),
    [
        ("today", "UTC", date(2028, 1, 31), date(2028, 1, 31)),
        ("Today", "asia/tokyo", date(2028, 2, 1), date(2028, 2, 1)),
        ("yesterday", "Asia/Tokyo", date(2028, 1, 31), date(2028, 1, 31)),
        ("this-month", "UTC", date(2028, 1, 1), date(2028, 1, 31)),
        (" This month", "Asia/Tokyo", date(2028, 2, 1), date(2028, 2, 29)),
    ],
)
def test_named_days_are_those_of_the_time_zone(monkeypatch, words, zone, first, last):
    class Evening(datetime):
        @staticmethod
        def now(zone):
            assert isinstance(zone, ZoneInfo)
            return datetime(2028, 1, 31, 20, tzinfo=UTC).astimezone(zone)

    monkeypatch.setattr("ccetl.model.query.filters.datetime", Evening)
    scope = scope_of({"since": words, "until": words}, zone)
    assert (scope.since, scope.until) == (first, last)


def test_a_saved_filter_goes_on_moving_with_the_clock():
    assert list(map(one_spelling, ["30 D", "This month", "2026/6/1"])) == ["30d", "this-month", "2026-06-01"]


def test_every_filter_has_a_flag():
    assert _FILTER_FLAGS.keys() == Filters.__annotations__.keys()


def test_the_start_of_an_id():
    ids = ["ab", "AB", "abc1", "abc2", "cd", "cde", None]
    starts = {"ab": "ab", " ABC1 ": "abc1", "CD": "cd", "cde…": "cde", "x": None, "": None}
    assert {start: whole_id(start, ids) for start in starts} == starts
    with pytest.raises(UsageError, match="2 session ids: AB, ab"):
        whole_id("Ab", ids)


def test_every_command_refuses_an_ambiguous_session(home):
    logs = Log("abc1"), Log("abc2")
    for log in logs:
        log.respond(f"m-{log.session}")
    home.store(*logs)
    commands = ["report usage", "sql from(usage)", "search x", "dashboard d.html", "export out", "restore r", "forget"]
    for command in [["show"], ["subagents"], *([*command.split(), "--session"] for command in commands)]:
        assert "2 session ids: abc1, abc2" in home.run(*command, "ABC", code=2).err, command
    assert "No session has an id that starts with 'x'" in home.run("report", "usage", "--session", "x").err
