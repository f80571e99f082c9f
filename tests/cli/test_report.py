import json

import pytest

from builders import Log
from ccetl.model.query.library import shipped_views


@pytest.fixture
def home(home):
    orchard, blog = Log(at="2026-06-01T14:58:00"), Log("b2", cwd="/work/blog", at="2026-06-01T15:01:00")
    orchard.say("Prune")
    orchard.respond("m1", input=1000, output=50_000, read=3000)
    blog.call("t1", "Read", file_path="a.md")
    blog.answer("t1", "No such file", is_error=True)
    home.start_with(orchard, blog)
    home.warehouse.own_views.mkdir()
    return home


def report(home, *arguments):
    return json.loads(home.run("report", *arguments, "--format", "json").out)


@pytest.mark.parametrize(
    ("flags", "days"),
    [
        ([], [("2026-06-01", 50_010)]),
        (["--timezone", "asia/tokyo", "--since", "2026-06-02"], [("2026-06-02", 10)]),
        (["--timezone", "Asia/Tokyo", "--until", "2026-06-01"], [("2026-06-01", 50_000)]),
        (["--timezone", "Asia/Tokyo", "--limit", "1"], [("2026-06-01", 50_000)]),
        (["--project", "blog"], [("2026-06-01", 10)]),
        (["--project", "/work/orchard/"], [("2026-06-01", 50_000)]),
        (["--project", "log"], []),
        (["--session", "b"], [("2026-06-01", 10)]),
        (["--source", "it's elsewhere"], []),
    ],
)
def test_filters_pick_rows(home, flags, days):
    assert [(row["day"], row["output_tokens"]) for row in report(home, "daily_usage", *flags)] == days


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["report", "daily_usge"], "Did you mean daily_usage"),
        (["report", "_usage"], "There is no view '_usage'"),
        (["views", "dayly"], "daily_usage or daily_usage_by_model"),
        (["report", "daily_usage", "--sort", "-cost"], "Did you mean cost_usd"),
        (["report", "usage", "--since", "soon"], "--since cannot read 'soon'"),
        (["report", "usage", "--since", "1d", "--until", "2d"], "is later than"),
    ],
)
def test_a_wrong_call_gets_a_message(home, arguments, message):
    assert message in home.run(*arguments, code=2).err


def test_rows_are_sorted_before_the_limit_and_ties_keep_their_order(home):
    (home.warehouse.own_views / "odd.sql").write_text('select range as n, nullif(n % 3, 2) as "a ""b" from range(6)')
    rows = report(home, "odd", "--sort", '-A "b', "--columns", "n", "--limit", "5")
    assert rows == [{"n": n} for n in (1, 4, 0, 3, 2)]
    assert report(home, "odd", "--sort", 'a "b, -n', "--limit", "1") == [{"n": 3, 'a "b': 0}]


def test_only_a_table_stops_unasked(home):
    (home.warehouse.own_views / "many.sql").write_text("from range(1001)")
    table = home.run("report", "many")
    assert (table.out.splitlines()[-1].strip(), table.err[:30]) == ("999", "These are the first 1,000 rows")
    assert home.run("report", "many", "--limit", "2000").out.endswith(" 1000\n")
    assert len(report(home, "many")) == 1001


def test_the_overview_fits_one_screen(home):
    assert home.run("report").out.splitlines() == [
        "Span      2026-06-01 14:58 to 2026-06-01 15:01",
        "Activity  2 sessions, 1 prompt, 2 model calls",
        "Cost      $1.00 at list price",
        "Tokens    1,001 input, 50,010 output",
        "Cache     75.0% hit rate, 3,000 tokens read, 0 written",
        "",
        "tool_name  calls  errors  denials  error_rate",
        "---------  -----  ------  -------  ----------",
        "Read           1       1        0      100.0%",
        "",
        "Nothing needs attention.",
    ]


def test_the_overview_says_what_it_could_not_price(home):
    log = Log("s3", cwd="/work/new")
    log.respond("m3", model="unheard-of")
    home.store(log)
    out = home.run("report").out
    assert "at least $1.00 at list price (1 call with no price)" in out
    assert "Needs attention" in out
    (overview,) = report(home, "--project", "new")
    assert (overview["calls"], overview["cost_usd"], overview["top_tools"]) == (1, None, [])


def test_an_own_view_is_listed_explained_and_filtered(home):
    source = "\ufeff-- Who talks most?\r\n\r\nselect project, sum(output_tokens) as said from usage group by all;\r\n"
    (home.warehouse.own_views / "Talk.sql").write_bytes(source.encode())
    assert "\nOwn\n  talk  Who talks most?\n" in home.run("views", "--all").out
    assert "Who talks most?" in home.run("views").out
    assert "Columns\n  project\n  said\n\nSQL\nselect project," in home.run("views", "talk").out
    assert report(home, "talk", "--project", "blog") == [{"project": "/work/blog", "said": 10}]


@pytest.mark.parametrize(
    "source", [b"selec 1", b"select nothing from usage", b"", b"drop view usage", "select 1".encode("utf-16")]
)
def test_a_broken_own_view_is_named_and_stops_nothing_else(home, source):
    path = home.warehouse.own_views / "mine.sql"
    path.write_bytes(source)
    assert f"{path} is broken" in home.run("report", "mine", code=1).err
    listing = home.run("views")
    assert f"{path} is broken" in listing.err
    assert "daily_usage" in listing.out


def test_views_needs_no_warehouse(home):
    out = home.run("views", "tool_frequency", "--warehouse", home.root / "none").out
    assert "Grain: tool_name" in out
    assert "from tool_calls" in out


def test_a_table_names_its_null_group_and_its_months_and_other_formats_keep_every_column(home):
    log = Log("july", at="2026-07-03T10:00:00")
    log.respond("plain", input=0, output=50_000)
    log.respond("hard", input=0, output=100_000, effort="high")
    home.store(log)
    printed = home.run("report", "--by", "month,effort")
    rows = [line.split() for line in printed.out.splitlines() if line.startswith("2026-07")]
    assert [(*row[:2], row[-1]) for row in rows] == [("2026-07", "high", "$2.00"), ("2026-07", "(none)", "$1.00")]
    assert ("lower_bound" in printed.out, "--columns all" in printed.out) == (False, True)
    assert "lower_bound" in home.run("report", "--by", "month,effort", "--columns", "ALL").out
    assert "end_turn" in home.run("report", "usage", "--sort", "stop_reason").out
    csv = home.run("report", "--by", "month,effort", "--format", "csv").out.splitlines()
    assert (csv[0].endswith("lower_bound_calls"), csv[-1].startswith("2026-07-01,,")) == (True, True)


def test_every_view_with_more_than_one_row_names_main_columns_that_it_has():
    for view in shipped_views().values():
        if view.is_public and view.grain != "one row":
            assert set() < set(view.named_in("main")) <= view.columns.keys(), view.name
