import json
import re
import shlex
import sys
import webbrowser
from datetime import date

from builders import Log
from ccetl.answers.dashboard import page
from ccetl.answers.dashboard.periods import periods_of


def answers_in(path):
    return json.loads(re.search('id="answers">(.*?)</script>', path.read_text(encoding="utf-8"))[1])


def periods(days, today="2026-12-01", first=None, last=None):
    days, ends = list(map(date.fromisoformat, days)), (end and date.fromisoformat(end) for end in (today, first, last))
    return {period.name: (str(period.since), str(period.until)) for period in periods_of(days, *ends)}


def test_the_latest_days_end_with_the_latest_activity_and_a_month_with_the_calendar():
    assert periods(["2025-12-31", "2026-02-10"]) == {
        "All time": ("None", "None"),
        "Latest 7 days": ("2026-02-04", "2026-02-10"),
        "Latest 30 days": ("2026-01-12", "2026-02-10"),
        "February 2026": ("2026-02-01", "2026-02-28"),
        "December 2025": ("2025-12-01", "2025-12-31"),
        "2026": ("2026-01-01", "2026-12-01"),
        "2025": ("2025-01-01", "2025-12-31"),
    }


def test_periods_keep_within_the_filters_and_survive_a_wrong_clock():
    assert periods(["2026-05-20", "2026-06-02"], first="2026-05-15")["May 2026 (part)"] == ("2026-05-15", "2026-05-31")
    assert periods(["0001-01-02", "2026-06-02", "9999-12-31"])["Latest 7 days"] == ("2026-05-27", "2026-06-02")
    assert periods(["0001-01-02"])["Latest 7 days"] == ("0001-01-01", "0001-01-02")
    assert list(periods([])) == ["All time"]


def test_the_cheapest_repositories_give_way_to_the_limit_on_size(home, page_file, warehouse, monkeypatch):
    whole = page_file()
    monkeypatch.setattr(page, "MOST_BYTES", whole.stat().st_size - 1000)
    home.run("dashboard", "page.html", "--warehouse", warehouse)
    assert (home.root / "page.html").stat().st_size <= page.MOST_BYTES
    all_of_them, fewer = (answers_in(path)["repositories"] for path in (whole, home.root / "page.html"))
    assert len(all_of_them) > len(fewer) > 1
    assert fewer == all_of_them[: len(fewer)]


def test_with_no_scripts_the_page_still_gives_the_total(page_file):
    assert re.search(r"<noscript>.*>\d+ model calls cost at least \$3\d\d\.\d\d\. ", page_file().read_text("utf-8"))


def test_a_filter_that_matches_nothing_is_warned_of(home, warehouse):
    printed = home.run("dashboard", "page.html", "--project", "/nowhere", "--warehouse", warehouse)
    words = "No prompt or call matches these filters. The logs cover 2025-07-10 to 2026-06-18."
    assert printed.err == f"Warning: {words}\n"
    assert answers_in(home.root / "page.html")["nothing"] == words


def test_an_empty_warehouse_gives_a_page_that_can_be_opened(home, monkeypatch):
    home.write(Log())
    home.store()
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    printed = home.run("dashboard", "new folder/page.html", "--open")
    path = home.root / "new folder/page.html"
    assert "The warehouse is empty." in path.read_text(encoding="utf-8")
    assert opened == [path.as_uri()]
    assert "No browser was found" in printed.err


def test_a_folder_or_another_kind_of_file_is_not_overwritten(home):
    (home.root / "notes.txt").write_text("mine")
    assert "is no HTML page" in home.run("dashboard", "notes.txt", code=2).err
    assert (home.root / "notes.txt").read_text() == "mine"
    assert "is a folder" in home.run("dashboard", home.root, code=2).err


def test_without_plotly_the_command_says_what_to_install(home, monkeypatch):
    monkeypatch.setitem(sys.modules, "plotly.offline", None)
    assert "`pip install plotly`" in home.run("dashboard", "page.html", code=1).err
    assert not (home.root / "page.html").exists()


def test_past_the_limit_on_calls_there_is_no_advice_and_the_same_figures(home, page_file, warehouse, monkeypatch):
    whole = answers_in(page_file())
    monkeypatch.setattr("ccetl.answers.dashboard.survey.MOST_ADVISED_CALLS", 100)
    home.run("dashboard", "page.html", "--warehouse", warehouse)
    large = answers_in(home.root / "page.html")
    assert whole["whole"]["advice"] != []
    assert (large["is_too_large_for_advice"], large["whole"]["advice"]) == (True, [])
    assert large["repositories"][0]["answers"] == whole["repositories"][0]["answers"]


def test_a_page_has_no_title_or_path_and_its_commands_still_select_each_folder(home, page_file, warehouse, monkeypatch):
    held = answers_in(page_file())
    assert not re.search(r"almanac|secret|pears|/work|/home|<|" + re.escape(str(warehouse.parent)), json.dumps(held))
    monkeypatch.setenv("CCETL_WAREHOUSE", str(warehouse))  # It is outside the home folder, so no flag can name it.
    assert (held["needs_warehouse"], held["flags"]) == (True, "")
    for repository in held["repositories"][1:]:
        if repository["name"].startswith(("app", "orchard")):
            flags = shlex.split(f"{repository['flags']} {held['flags']}")
            [totals] = json.loads(home.run("report", "usage_summary", *flags, "--format", "json").out)
            assert totals["calls"] == repository["periods"]["0"]["totals"][0][held["columns"]["totals"].index("calls")]
    assert len({it["name"] for it in held["repositories"][1:] if it["name"].startswith("app (")}) == 2


def test_a_page_with_text_is_its_owners_alone_even_in_place_of_another(home, warehouse):
    path = home.root / "page.html"
    path.write_text("Earlier")
    home.run(
        "dashboard", path, "--with-text", "--no-titles", "--project", "/home/ann/web/app", "--warehouse", warehouse
    )
    assert ("/home/ann/web/app" in path.read_text("utf-8"), "almanac" in path.read_text("utf-8")) == (True, False)
    assert sys.platform == "win32" or path.stat().st_mode & 0o777 == 0o600


def named(held, query, period=0):
    rows = held["repositories"][0]["periods"][str(period)][query]
    return dict(zip(held["columns"][query], rows[0], strict=True))


def test_a_month_is_compared_with_the_month_before(page_file):
    held = answers_in(page_file())
    change = named(held, "change", [period["name"] for period in held["periods"]].index("November 2025"))
    assert (change["before_since"], change["before_until"]) == ("2025-10-01", "2025-10-31")


def test_the_change_counts_no_call_from_before_the_moment_that_the_page_begins(page_file):
    held = answers_in(page_file("--since", "2026-06-18T09:30", "--until", "2026-06-18"))
    change = named(held, "change")
    assert round(change["after_usd"], 6) == named(held, "totals")["cost_usd"] == 1
    assert change["before_since"].startswith("2026-06-17T19:00")
