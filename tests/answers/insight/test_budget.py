import json
from datetime import UTC, datetime

import pytest

from builders import Log, as_capture, jsonl
from ccetl.base.budget import amount_of
from shortcuts import built_once

NOON = ("--until", "2026-06-10T12:00")


@built_once
def june(home):
    """$20 in May, $20 on 2 June, and on 10 June $10 in the morning and $6 just before noon. $0.40 has no time."""
    long, early = Log("long-session", at="2026-05-31T10:00:00"), Log("early", cwd="/work/press", at="2026-06-10T08:00")
    long.respond("may", input=0, output=1_000_000)
    long.wait(days=2)
    long.respond("june", input=0, output=1_000_000)
    long.wait(days=8, minutes=100)
    long.respond("noon", input=0, output=300_000)
    early.respond("morning", input=0, output=500_000)
    early.respond("unpriced", model="local")
    undated = Log("undated")
    undated.respond("undated", input=100_000, output=0)
    home.write(undated, jsonl(as_capture(undated.records)))
    home.store(long, early)
    return home


def lines(home, *flags, code=0):
    rows = json.loads(home.run("budget", "--format", "json", *NOON, *flags, code=code).out)
    return {row["budget"]: (row["period"], row["limit_usd"], row["spent_usd"], row["is_over"]) for row in rows}


def test_with_no_limits_it_shows_the_spend_and_how_to_set_one(june):
    assert lines(june) == {
        "day": ("2026-06-10", None, 16, False),
        "month": ("2026-06", None, 36, False),
        "session": ("long-session", None, 46, False),
    }
    printed = " ".join(june.run("budget", *NOON).out.split())
    assert "At this pace the month will end at $113.68." in printed
    assert "The day 2026-06-10 may have cost more: it has 1 call with no price." in printed
    assert printed.endswith("[budget] day = 50 month = 600")


def test_a_flag_overrides_the_file_a_filter_narrows_and_a_passed_limit_exits_3(june):
    (june.warehouse.root / "config.toml").write_text("[budget]\nday = 16\nmonth = '$1,000'")
    assert lines(june) == {"day": ("2026-06-10", 16, 16, False), "month": ("2026-06", 1000, 36, False)}
    assert lines(june, "--day", "9.99", "--project", "press", code=3)["day"] == ("2026-06-10", 9.99, 10, True)
    printed = june.run("budget", "--session", "40", *NOON, code=3).out
    assert printed.startswith("The running session long-session is $6.00 over.")


def test_a_filter_that_may_hide_an_overrun_is_said(june):
    def warnings(*flags):
        return june.run("budget", "--format", "json", *NOON, *flags).err

    assert "No call matches the filters" in warnings("--project", "pres")
    assert "No call matches" not in warnings("--project", "press", "--until", "2026-07-01")
    assert "--since leaves out the start of the month" in warnings("--since", "2026-06-05")
    assert "--since" not in warnings("--since", "2026-06")


def test_today_is_in_the_time_zone_and_an_old_session_is_not_running(june):
    printed = june.run("budget", "--format", "json", "--session", "1", "--day", "1")
    rows = json.loads(printed.out)
    assert "for having no time: 1 call ($0.40)" in printed.err
    assert [(row["period"], row["spent_usd"]) for row in rows] == [(str(datetime.now(UTC).date()), 0), (None, 0)]
    assert lines(june, "--timezone", "Pacific/Honolulu")["day"] == ("2026-06-10", None, 6, False)


def test_a_plan_is_set_against_list_prices_whatever_the_user_pays(june):
    (june.warehouse.root / "config.toml").write_text("price_factor = 0.5\n[budget]\nplan = 20")
    (row,) = json.loads(june.run("budget", "--format", "json", *NOON).out)
    assert (row["spent_usd"], row["list_price_usd"], row["plan_usd"]) == (18, 36, 20)
    assert "$36.00 at list price, which is 180% of the $20.00" in " ".join(june.run("budget", *NOON).out.split())


def test_a_lead_can_budget_a_teams_exports(june):
    june.run("export", "team/ann")
    assert lines(june, "--from", "team", "--month", "30", code=3) == {"month": ("2026-06", 30, 36, True)}


@pytest.mark.parametrize(("typed", "amount"), [("50", 50), (" $1,200.50", 1200.5), (".5", 0.5), ("20 USD", 20), (7, 7)])
def test_amounts_as_people_type_them(typed, amount):
    assert amount_of(typed) == amount


@pytest.mark.parametrize(
    "typed", ["", "$", "0", "-5", "1,5", "1.000", "50k", "nan", "5a3b1e00", True, float("inf"), [5]]
)
def test_an_amount_that_is_wrong_or_ambiguous_is_refused(typed):
    with pytest.raises(ValueError, match="an amount of dollars above 0"):
        amount_of(typed)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[budget]\nday = -5", "day in [budget] must be an amount"),
        ("[budget]\ndaily = 5", "Did you mean 'day'?"),
        ("[budget]\nexclude = ['/secret']", "move exclude above [budget]"),
        ("budget = 5", "Write [budget]"),
    ],
)
def test_a_wrong_setting_is_named(june, text, words):
    assert "--day must be an amount" in june.run("budget", "--day", "lots", code=2).err
    (june.warehouse.root / "config.toml").write_text(text)
    assert words in june.run("budget", code=1).err
