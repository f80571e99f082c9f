"""`report --by`, and what every table of costs says of itself."""

import json
import re
from datetime import date, datetime

import pytest

import ccetl
from builders import Log
from ccetl.model.query import filters
from ccetl.model.query.library import shipped_views
from shortcuts import built_once


def spend(name, at, dollars, cwd="/work/shop", **more):
    log = Log(name, at=at, cwd=cwd)
    log.respond(name, **{"model": "claude-haiku-4-5", "input": round(dollars * 1e6), "output": 0} | more)
    return log


@built_once
def spent(home):
    home.store(
        spend("a", "2026-06-30T23:10:00", 0.1),
        spend("b", "2026-06-30T23:20:00", 0.2),
        spend("c", "2026-07-04T09:00:00", 1),
        spend("d", "2026-07-05T09:00:00", 3, cwd="/work/blog", stop=None),
    )


def test_periods_sort_by_time_and_the_rest_by_cost_with_a_total_below(spent):
    printed = spent.run("report", "--by", "Project, month", "--columns", "month,project,calls,cost_usd")
    assert printed.out.splitlines() == [
        "month    project     calls  cost_usd",
        "-------  ----------  -----  --------",
        "2026-06  /work/shop      2     $0.30",
        "2026-07  /work/blog      1     $3.00",
        "2026-07  /work/shop      1     $1.00",
        "Total                    4     $4.30",
        "",
        "All time, 2026-06-30 to 2026-07-05 (UTC), at list price. The total is a lower",
        "bound: 1 call with output counted in part.",
    ]
    limited = spent.run("report", "--by", "day", "--limit", "1", "--until", "2026-07-04", "--columns", "day,cost_usd")
    assert limited.out.split()[4:] == [
        "2026-06-30",
        "$0.30",
        "Total",
        "$1.30",
        "2026-06-30",
        "to",
        "2026-07-04",
        "(UTC),",
        "at",
        "list",
        "price.",
    ]


def test_programs_get_the_rows_alone_and_no_noise(spent):
    rows = spent.run("report", "--by", "hour", "--timezone", "Asia/Kolkata", "--until", "2026-07-01", "--format", "csv")
    assert rows.out.splitlines()[1:] == ["2026-07-01T04:00:00+05:30,2,300000,0,0,0,0.3,0,0"]
    own = "select 0.1::double + 0.2::double as sum_usd, 1 / 3 as third_usd"
    assert spent.run("sql", own, "--format", "csv").out.split()[1] == "0.3,0.3333333333333333"
    totals = ccetl.Warehouse().report(by=["week", "input_tokens"], since="2026-07")
    assert totals.select("week, call_input_tokens, cost_usd").fetchall() == [
        (date(2026, 6, 29), 3_000_000, 3),
        (date(2026, 6, 29), 1_000_000, 1),
    ]


def test_a_number_has_the_unit_of_its_view_or_none(spent):
    query = (
        "select 4.7 as error_rate, 12345 as calls, cost_usd, input_rate, 2.5 as share from usage order by ts limit 1"
    )
    assert spent.run("sql", query).out.split()[-5:] == ["4.7", "12345", "$0.1000", "1e-06", "2.5"]
    assert spent.run("sql", "select calls * 1000 as cost_usd from usage_summary").out.split()[-1] == "4000"
    assert "The cost is a lower bound in 1 row" in spent.run("report", "daily_usage", "--columns", "day,cost_usd").out
    assert "lower bound" not in spent.run("report", "daily_usage", "--until", "2026-06").out


def test_each_view_that_sums_cost_counts_its_lower_bounds():
    sums = [view for view in shipped_views().values() if {"cost_usd", "unpriced_calls"} <= view.columns.keys()]
    assert len(sums) > 20
    assert [view.name for view in sums if "lower_bound_calls" not in view.columns] == []


@pytest.mark.parametrize(
    ("arguments", "code", "hint"),
    [
        (["report", "--by", "modle"], 2, "Did you mean model?"),
        (["report", "--by", "branch"], 2, "Did you mean git_branch?"),
        (["report", "daily_usage", "--by", "model"], 2, "takes no view"),
        (["report", "--by", "day", "--since", "2026-13"], 2, "cannot read '2026-13'"),
        (["sql", "select timestamp from usage"], 1, "Did you mean usage.ts?"),
        (["sql", "select t.is_error from tool_calls as t"], 1, "Did you mean tool_calls.outcome?"),
        (["sql", "select type from messages"], 1, "Did you mean messages.kind?"),
        (["sql", "select branch from sessions"], 1, "Did you mean usage.git_branch?"),
        (["sql", "select cost_usd from tool_calls"], 1, "There is one in"),
    ],
)
def test_a_wrong_name_gets_the_one_that_was_meant(spent, arguments, code, hint):
    assert hint in spent.run(*arguments, code=code).err


@pytest.mark.parametrize(
    ("typed", "first", "last"),
    [
        ("2024-02", "2024-02-01", "2024-02-29"),
        ("2026/7", "2026-07-01", "2026-07-31"),
        ("2026", "2026-01-01", "2026-12-31"),
        ("20260701", "2026-07-01", "2026-07-01"),
        ("2026-W45", "2026-11-02", "2026-11-08"),
        ("This week", "2026-12-28", "2027-01-03"),
        ("last-week", "2026-12-21", "2026-12-27"),
        ("last_month", "2026-12-01", "2026-12-31"),
        ("last-year", "2026-01-01", "2026-12-31"),
    ],
)
def test_a_period_is_taken_whole(monkeypatch, typed, first, last):
    class NewYear(datetime):
        now = classmethod(lambda cls, zone: cls(2027, 1, 1, 12, tzinfo=zone))

    monkeypatch.setattr(filters, "datetime", NewYear)
    scope = filters.scope_of({"since": typed, "until": typed})
    assert (str(scope.since), str(scope.until)) == (first, last)


def test_the_list_of_views_is_short_and_can_be_searched(home):
    from ccetl.cli.commands.views import _FIRST

    assert set(" ".join(_FIRST.values()).split()) <= shipped_views().keys()
    short = home.run("views").out
    assert (len(short.splitlines()) <= 32, short.split()[:2], "hook_runs" in short) == (
        True,
        ["Tables", "usage"],
        False,
    )
    assert "hook_runs" in home.run("views", "--all").out
    assert "hook_runs" in home.run("views", "--format", "csv").out
    found = json.loads(home.run("views", "Window_Tokens", "--format", "json").out)
    assert "compaction_what_if" in [view["name"] for view in found]
    assert "usage" not in [view["name"] for view in found]


def test_a_sum_of_dollars_has_no_noise_under_any_name(spent):
    query = "select max(0 * cost_usd + 0.1::double) + 0.2::double as total from usage"
    assert spent.run("sql", query, "--format", "csv").out == "total\n0.3\n"


def test_every_command_that_states_a_cost_says_when_it_is_a_lower_bound(home):
    log = Log()
    log.say("Go")
    agent = log.subagent("a1")
    agent.respond("m1", stop=None)
    home.store(log, agent)
    for command in (["explain"], ["explain", "s1"], ["advise"], ["show", "s1"], ["subagents"]):
        assert re.search(r"at least <?\$", home.run(*command).out, re.IGNORECASE), command
