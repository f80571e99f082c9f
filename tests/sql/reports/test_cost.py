from datetime import UTC, date, datetime

from builders import MODEL, Log
from ccetl.model.query.database import Database
from ccetl.model.query.library import shipped_views
from ccetl.model.query.scope import Scope
from shortcuts import built_once

SUNDAY, MONDAY = date(2026, 5, 31), date(2026, 6, 1)
TOKENS = {"input_tokens": 250_000, "output_tokens": 2_800_000, "cache_read_tokens": 5_000_000}
TOTALS = {"calls": 7, **TOKENS, "cache_write_tokens": 1_200_000, "cost_usd": 63, "unpriced_calls": 1}
BREAKDOWNS = [view for view in shipped_views().values() if view.subject == "cost" and "calls" in view.columns]


def at(day, hour, minute=0, second=0):
    return datetime(day.year, day.month, day.day, hour, minute, second, tzinfo=UTC)


def spend(log, dollars, **fields):
    log.respond(f"{log.session}-{log.agent}-{len(log.records)}", input=0, output=dollars * 50_000, **fields)


def link(log, number, **fields):
    log.add("pr-link", prNumber=number, prUrl=f"https://git.example/pull/{number}", **fields)


@built_once
def spent(home):
    """Six priced calls of $1, $2, $4 and so on, so that a sum tells which calls are in it, and one unpriced call."""
    log = Log(at="2026-05-31T23:30:00")
    log.say("Start")
    spend(log, 1)
    link(log, 1)
    log.wait(hours=1)
    log.branch = "fix"
    spend(log, 2, model=f"{MODEL}-20260101")
    link(log, 1)
    agent = log.subagent("a1", agentType="Explore")
    spend(agent, 4)
    link(log, 2)
    log.wait(hours=4)
    log.respond("cached", input=250_000, output=0, read=5_000_000, write=1_200_000)
    other = Log("s2", cwd="/work/blog", at="2026-06-01T12:00:00")
    other.say("Write")
    spend(other, 16, stop=None)
    spend(other, 32, timestamp=None)
    stray = other.subagent("a2")
    spend(stray, 1, model="unheard-of")
    home.store(log, agent, other, stray)


def test_every_breakdown_adds_up_to_the_same_total(spent):
    expected = {view.name: {name: TOTALS[name] for name in TOTALS if name in view.columns} for view in BREAKDOWNS}
    assert list(expected.values()).count(TOTALS) >= 13
    expected["daily_cost_drivers"] |= {"calls": 6, "output_tokens": 2_750_000}  # Its figures are of priced calls.
    totals = {}
    with Database(spent.warehouse) as database:
        for view, measures in expected.items():
            sums = ", ".join(f"round(sum({name}), 6) as {name}" for name in measures)
            (totals[view],) = database.rows(f"select {sums} from {view}")
    assert totals == expected


def test_cost_over_time(spent):
    assert spent.rows("from daily_usage") == [
        (SUNDAY, 1, 0, 50_000, 0, 0, 1, 0, 0),
        (MONDAY, 5, 250_000, 1_150_000, 5_000_000, 1_200_000, 30, 1, 1),
        (None, 1, 0, 1_600_000, 0, 0, 32, 0, 0),
    ]
    assert spent.rows("select day, model, cost_usd from daily_usage_by_model") == [
        (SUNDAY, MODEL, 1),
        (MONDAY, MODEL, 30),
        (MONDAY, "unheard-of", None),
        (None, MODEL, 32),
    ]
    assert spent.rows("select week, cost_usd from weekly_usage") == [(date(2026, 5, 25), 1), (MONDAY, 30), (None, 32)]
    assert spent.rows("select month, cost_usd from monthly_usage") == [(date(2026, 5, 1), 1), (MONDAY, 30), (None, 32)]
    assert spent.rows("select weekday_number, weekday, hour, prompts, calls, cost_usd from activity_by_hour") == [
        (1, "Monday", 0, 0, 2, 6),
        (1, "Monday", 4, 0, 1, 8),
        (1, "Monday", 12, 1, 2, 16),
        (7, "Sunday", 23, 1, 1, 1),
        (None, None, None, 0, 1, 32),
    ]


def test_cost_by_where_it_went(spent):
    assert spent.rows("select model, cost_usd from cost_by_model") == [(MODEL, 63), ("unheard-of", None)]
    assert spent.rows("select project, sessions, cost_usd from cost_by_project") == [
        ("/work/blog", 1, 48),
        ("/work/orchard", 1, 15),
    ]
    assert spent.rows("select project, git_branch, sessions, cost_usd from cost_by_branch") == [
        ("/work/blog", "main", 1, 48),
        ("/work/orchard", "fix", 1, 14),
        ("/work/orchard", "main", 1, 1),
    ]
    assert spent.rows("select session_id, project, first_ts, cost_usd from cost_by_session") == [
        ("s2", "/work/blog", at(MONDAY, 12, 0, 2), 48),
        ("s1", "/work/orchard", at(SUNDAY, 23, 30, 2), 15),
    ]
    assert spent.rows("select agent_type, subagents, cost_usd from cost_by_agent_type") == [
        ("main", 0, 59),
        ("Explore", 1, 4),
        ("unknown", 1, None),
    ]
    assert spent.rows("select pull_request, sessions, cost_usd from cost_by_pull_request") == [
        ("https://git.example/pull/2", 1, 14),
        ("https://git.example/pull/1", 1, 1),
        (None, 1, 48),
    ]


def test_the_summary_is_one_row_even_of_nothing(spent):
    span, tokens = (at(SUNDAY, 23, 30, 1), at(MONDAY, 12, 0, 4)), (250_000, 2_800_000, 5_000_000, 1_200_000)
    estimates = (2_800_000, 63)  # The one count that is not final is already more than its text suggests.
    assert spent.rows("from usage_summary") == [
        (*span, 2, 2, 7, *tokens, round(5 / 6.45, 9), 63, 1, 1, *estimates, 0, 0)
    ]
    assert spent.rows("from usage_summary", Scope(project="none")) == [(None, None, *[0] * 7, None, *[0] * 7)]


def test_a_block_starts_with_the_first_call_after_the_last_block_and_no_filter_moves_it(home):
    logs = [Log(f"s{hour:02}", at=f"2026-06-01T{hour:02}:40:00") for hour in (1, 5, 6, 10, 12, 18)]
    for place, log in enumerate(logs):
        spend(log, 2**place)
    home.store(*logs)
    query = "select hour(started_at), hour(ended_at), cost_usd from cost_by_block"
    assert home.rows(query) == [(1, 6, 3), (6, 11, 12), (12, 17, 16), (18, 23, 32)]
    assert home.rows(query, Scope(session="s10")) == [(6, 11, 8)]


def test_pull_requests_linked_at_one_moment_or_at_no_time_count_each_call_once(home):
    log = Log()
    spend(log, 1)
    for number in (1, 2, 3):
        link(log, number, timestamp="2026-06-01T10:00:02Z")
    spend(log, 2)
    spend(log, 4, timestamp=None)
    undated = Log("s2")
    spend(undated, 8)
    undated.add("pr-link", prNumber=9, prRepository="team/app", timestamp=None)
    home.store(log, undated)
    assert home.rows("select pull_request, cost_usd from cost_by_pull_request") == [
        ("team/app#9", 8),
        ("https://git.example/pull/3", 6),
        ("https://git.example/pull/1", 1),
    ]


def test_api_errors_are_retries_or_failures(home):
    log = Log()
    for wait in (500, 1000.4):
        log.add("system", subtype="api_error", error={"status": 529}, retryInMs=wait)
    log.respond("e1", "API Error", model="<synthetic>", isApiErrorMessage=True, apiErrorStatus=529)
    log.add("system", subtype="api_error", error={})
    home.sync(log, log.resumed_as("s2"))
    assert home.rows("from api_errors_by_day") == [(MONDAY, 529, 3, 2, 1, 1500), (MONDAY, None, 1, 1, 0, 0)]
