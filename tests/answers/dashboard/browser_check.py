"""What a reader does with the page, in Chromium and in Firefox. `make browser` runs it."""

import json
import math
import re
import shlex
import shutil

import pytest
from playwright.sync_api import sync_playwright

from builders import Log
from ccetl.base.wording import rounded_dollars
from ccetl.cli.output.cells import percent

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")  # 153 works, and 140 lacks a command.
BARS = "#spending .bars .point path"
PRESS = "/work/it's a press"


class Reader:
    def __init__(self, page, home):
        self.page, self._home = page, home

    def choose(self, period="All time", repository="All repositories"):
        self.page.locator("#period").select_option(label=period)
        self.page.locator("#repository").select_option(label=repository)

    def resize(self, width):
        self.page.set_viewport_size({"width": width, "height": 900})
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def words(self, selector):
        return " ".join(self.page.locator(selector).inner_text().split())

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    def headline(self):
        return re.search(r"\$\S+", self.words("#totals"))[0]

    def press(self, card, tab):
        self.page.locator(f"#{card} .tabs").get_by_role("button", name=tab).press("Enter")

    def figures(self, card):
        """Opens the card's table by keyboard."""
        if not self.page.locator(f"#{card} details[open]").count():
            self.page.locator(f"#{card} summary").press("Enter")
        self.page.locator(f"#{card} table").wait_for()
        rows = self.page.locator(f"#{card} tbody tr")
        return rows.evaluate_all("rows => rows.map(row => [...row.cells].map(cell => cell.textContent))")

    def run(self, card):
        """The first command at the foot of the card, as a shell would split it."""
        program, *words = shlex.split(self.texts(f"#{card} > footer .command")[0])
        assert program == "ccetl"
        return json.loads(self._home.run(*words, "--format", "json").out)


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request):
    if not CHROMIUM:
        pytest.exit("Install Chromium or Chrome on the PATH. On Debian: `apt-get install chromium`.", returncode=1)
    if request.param == "firefox" and not FIREFOX:
        pytest.skip("Firefox is not on the PATH.")
    with sync_playwright() as playwright:
        if request.param == "firefox":
            launched = playwright.firefox.launch(channel="moz-firefox", executable_path=FIREFOX)
        else:
            launched = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        launched.is_firefox = request.param == "firefox"
        yield launched
        launched.close()


@pytest.fixture
def only_chromium(browser):
    if browser.is_firefox:
        pytest.skip("Firefox's remote protocol cannot pretend to a medium or a finger.")


@pytest.fixture(scope="module")
def tabs(browser):
    """A tab for each page. Whatever a page logs or fetches goes into `noise`."""
    opened, noise = {}, []

    def tab_of(path, **options):
        if (key := (path, *options)) not in opened:
            # The reader's own zone is far from the page's, and must not move a day.
            options |= {} if browser.is_firefox else {"offline": True}
            page = opened[key] = browser.new_page(timezone_id="Pacific/Honolulu", **options)
            for event in ("console", "pageerror", "dialog"):
                page.on(event, lambda what: noise.append(str(what)))
            page.on(
                "request", lambda request: request.url.startswith((path.as_uri(), "data:")) or noise.append(request.url)
            )
            page.goto(path.as_uri())
            page.locator("main[data-ready]").wait_for()
            page.set_default_timeout(10_000)
        opened[key].bring_to_front()
        return opened[key]

    return tab_of, noise


@pytest.fixture
def visit(tabs, page_file, home, warehouse, monkeypatch):
    tab_of, noise = tabs
    noise.clear()
    monkeypatch.setenv("CCETL_WAREHOUSE", str(warehouse))
    yield lambda *flags, **options: Reader(tab_of(page_file(*flags), **options), home)
    assert noise == []


@pytest.fixture
def reader(visit, browser):
    """At a desktop's width, with nothing chosen or opened."""
    reader = visit("--with-text")
    if not browser.is_firefox:
        reader.page.emulate_media(media="screen", color_scheme="light")
    reader.resize(1280)
    reader.page.evaluate("""() => {
        CARDS.forEach(card => delete card.tab);
        document.querySelectorAll("details").forEach(table => table.open = false);
        history.replaceState(null, "", "#");
        followAddress();
    }""")
    return reader


def dollars(amount):
    return "no price" if amount is None else "<$0.01" if 0 < amount < 0.005 else rounded_dollars(amount)


def amount(words):
    return 0 if words == "<$0.01" else float(re.sub(r"[$,+]", "", words))


def assert_commands_agree(reader, *cards):
    """For each card, the view's columns that its table shows, in the table's order and wording."""

    def priced(*names):
        return lambda row: [*(row[name] or "unknown" for name in names), dollars(row["cost_usd"])]

    shown = {
        "models": (priced("model"), [0, 1]),
        "places": (lambda row: [row.get("repository") or "unknown", dollars(row["cost_usd"])], [0, 1]),
        "sources": (priced("source"), [0, 1]),
        "clients": (priced("client"), [0, 1]),
        "token-kinds": (lambda row: row["cost_usd"] and [dollars(row["cost_usd"])], [1]),
        "context-sizes": (lambda row: [dollars(row["cost_usd"]), f"{row['calls']:,}"], [1, 3]),
        "outcomes": (lambda row: [dollars(row["cost_usd"]), f"{row['calls']:,}"], [1, 3]),
        "sessions": (lambda row: [dollars(row["cost_usd"]), f"{row['calls']:,}"], [1, 2]),
        "hit-rate": (lambda row: row["day"] and row["hit_rate"] is not None and [f"{row['hit_rate']:.1%}"], [1]),
        "misses": (lambda row: [dollars(row["extra_cost_usd"]), f"{row['rewritten_tokens']:,}"], [1, 3]),
        "tools": (lambda row: [row["tool_name"], str(row["calls"]), str(row["errors"])], [0, 1, 2]),
        "activity": (
            lambda row: row["weekday"] and [f"{row['weekday']} {row['hour']:02}:00", f"{row['calls']:,}"],
            [0, 1],
        ),
        "spending": (lambda row: next(iter(row.values())) and [dollars(row["cost_usd"])], [1]),
        "limits": (lambda row: [f"{row['used_share']:.1%}", dollars(row["cost_usd"])], [2, 5]),
        "advice": (lambda row: [("at most " if row["is_bound"] else "") + dollars(row["saving_usd"])], [1]),
    }
    for card in cards:
        worded, columns = shown[card]
        printed = list(filter(None, map(worded, reader.run(card))))[: 6 if card == "sessions" else None]
        assert [[row[column] for column in columns] for row in reader.figures(card)] == printed != [], card


def test_the_headline_is_a_lower_bound_and_is_rounded_as_its_command_rounds(reader, home):
    (totals,) = reader.run("totals")
    cents = totals["cost_usd"] * 100
    assert round(cents) > math.floor(cents)
    words = reader.words("#totals")
    assert f"Cost at least ${round(cents) / 100:.2f} at list price" in words
    assert f"${round(cents) / 100:.2f}" in home.run(*shlex.split(reader.texts("#totals .command")[0])[1:]).out
    halves = [0.125, 0.12499999999, 1.005, 2.675, 0.1249]
    assert reader.page.evaluate("all => all.map(dollars)", halves) == list(map(rounded_dollars, halves))
    assert f"Sessions {totals['sessions']} {totals['prompts']} prompts Model calls {totals['calls']}" in words
    assert "no price is known for 4 calls" in words
    assert "4 subagents left no log" in words


def test_the_days_add_up_to_the_headline_with_the_calls_that_have_no_date(reader):
    reader.press("spending", "Day")
    days = sum(amount(row[1]) for row in reader.figures("spending"))
    assert "Not drawn: $0.40 for 1 call with no date." in reader.words("#spending")
    assert days + 0.4 == pytest.approx(amount(re.search(r"\$\S+", reader.words("#totals"))[0]), abs=0.03)


def test_pointing_at_a_day_gives_its_total_and_leaves_its_bar_in_sight(reader):
    reader.choose("June 2026", "/work/orchard")
    bar = reader.page.locator(BARS).first
    bar.hover(force=True)
    assert reader.words("#tooltip") == "Wed 10 Jun 2026 Total $45.00 claude-opus-5-5 $40.00 claude-haiku-4-5 $5.00"
    box, tip = bar.bounding_box(), reader.page.locator("#tooltip").bounding_box()
    assert tip["x"] > box["x"] + box["width"] or tip["x"] + tip["width"] < box["x"]
    assert reader.texts("#spending .spikeline") == []


def test_a_week_is_named_by_its_monday(reader):
    reader.choose("June 2026")
    reader.press("spending", "Week")
    assert reader.texts("#spending .xtick") == ["1 Jun2026", "8 Jun", "15 Jun", "22 Jun", "29 Jun"]
    assert reader.figures("spending")[0][:2] == ["Week of Mon 8 Jun 2026", "$45.00"]
    assert reader.run("spending")[0]["week"] == "2026-06-08"


def test_each_command_gives_the_numbers_above_it(reader):
    assert_commands_agree(reader, "spending", "models", "places", "advice")
    reader.choose("Latest 7 days")
    assert_commands_agree(
        reader,
        *("spending", "models", "places", "clients", "token-kinds", "context-sizes", "sessions"),
        *("hit-rate", "misses", "tools", "activity", "limits", "outcomes"),
    )


def test_a_repository_is_chosen_by_its_bar_and_what_cannot_follow_says_so(reader):
    assert reader.texts(".aside") == []
    reader.page.locator("#places .ranking").get_by_role("button", name=PRESS).press("Enter")
    assert_commands_agree(reader, "models", "misses")
    assert reader.figures("places")[0][::2] == [PRESS, "100.0%"]
    reader.choose("June 2026", PRESS)
    assert reader.page.locator("section:has(.aside)").evaluate_all("cards => cards.map(card => card.id)") == [
        "limits",
        "record-types",
        "novelties",
    ]
    assert reader.words("#limits .aside") == "This does not follow the chosen repository."
    reader.choose("July 2025", PRESS)
    assert (
        reader.words("main")
        == "This repository has no prompt or call in this period. Its logs cover 16 Jun to 17 Jun 2026."
    )


def test_the_pages_own_filters_reach_its_charts_and_commands(visit):
    reader = visit("--since", "2026-06-17T09:00", "--client", "claude-code", "--timezone", "Asia/Tokyo", "--no-titles")
    assert "client claude-code · time zone Asia/Tokyo" in reader.words("#subtitle")
    reader.choose("June 2026 (part)")
    assert_commands_agree(reader, "spending", "activity")
    assert reader.texts("#sessions .name")[0] == "Session long"
    assert "almanac" not in reader.page.content()
    assert reader.words("#change .answer").startswith(f"17 Jun 2026, 09:00 to 30 Jun 2026 cost {reader.headline()},")
    assert "(not all of its hours)" in reader.figures("spending")[0][0]


def test_the_change_in_cost_is_that_of_explain(reader):
    reader.choose("June 2026")
    (_, before), *parts, (_, after) = reader.figures("change")
    assert sum(amount(usd) for _, usd in parts) == pytest.approx(amount(after) - amount(before), abs=1e-9)
    change = reader.run("change")["change"]
    assert [before, after] == [dollars(change["before_usd"]), dollars(change["after_usd"])]
    explained = sorted(part["change_usd"] for part in change["parts"])
    assert sorted(amount(usd) for _, usd in parts) == pytest.approx(explained, abs=0.011)


def test_folders_of_one_name_are_told_apart(reader):
    reader.choose("Latest 7 days")
    reader.press("places", "Project")
    assert reader.texts("#places .name") == [PRESS, "bob/web/app", "/work/orchard", "ann/web/app"]
    assert [row[0] for row in reader.figures("places")][1::2] == ["/home/bob/web/app", "/home/ann/web/app"]
    paths = ["/r/app/.claude/worktrees/113", "/s/lib/.worktrees/113", "C:\\a\\b\\c", "/a", "a", "/x/a", None]
    assert reader.page.evaluate("paths => distinctLabels(paths)", paths) == [
        *("app/…/113", "lib/…/113", "b/c", "/a", "a", "/x/a", "unknown")
    ]


def test_the_largest_context_is_drawn_and_leads_to_its_session(reader, home):
    assert "almanac" not in reader.words("#sessions")
    assert reader.figures("contexts")[0] == ["Read the whole almanac", "900,000", "78"]
    assert reader.run("contexts")[0]["peak_context_tokens"] == 900_000
    peak, long, *_ = reader.page.locator("#contexts .js-plotly-plot").evaluate("plot => plot.data")
    assert (max(peak["y"]), long["x"][-1], long["marker"]["symbol"].count("diamond")) == (900_000, 400, 1)
    assert len(long["x"]) < 100
    assert "secret answer" in home.run(*shlex.split(reader.texts("#contexts li .command")[0])[1:]).out


def test_a_miss_says_what_it_means_and_what_helps(reader):
    expiry = reader.run("misses")[0]
    assert expiry["cause"] == "expiry"
    assert f"{expiry['meaning']} What helps: {expiry['remedy'].replace('`', '')}" in reader.words("#misses")
    assert "leaves out 1 call of other clients" in reader.words("#misses")


@pytest.mark.parametrize(("width", "scheme", "grain"), [(1280, "light", "Week"), (320, "dark", "Month")])
@pytest.mark.usefixtures("only_chromium")
def test_a_year_suits_the_width(reader, width, scheme, grain):
    reader.page.emulate_media(color_scheme=scheme)
    reader.resize(width)
    assert reader.texts('#spending [aria-pressed="true"]') == [grain]
    assert reader.page.locator(BARS).first.bounding_box()["width"] >= 6
    reader.press("spending", "Day")
    assert reader.page.locator(BARS).first.bounding_box()["width"] >= 3
    charts = reader.page.locator("section:has(.plot, .bar, .week)").evaluate_all("all => all.map(card => card.id)")
    assert len(charts) == 18
    assert all(reader.figures(card) for card in charts)
    assert reader.page.evaluate("document.documentElement.scrollWidth") == width
    assert reader.page.locator(".line").evaluate_all("all => all.every(line => line.scrollWidth <= line.clientWidth)")
    ink = reader.page.locator("#spending .xtick text").first.evaluate("tick => getComputedStyle(tick).fill")
    assert (int(re.search(r"\d+", ink)[0]) > 128) == (scheme == "dark")


@pytest.mark.usefixtures("only_chromium")
def test_on_paper_the_legend_keeps_its_colours_and_the_charts_fit(reader):
    reader.page.emulate_media(color_scheme="dark")
    reader.page.evaluate("""addEventListener("beforeprint", () => {
        window.printed = Math.max(...[...document.querySelectorAll(".main-svg")].map(svg => svg.clientWidth));
    })""")
    reader.page.pdf(page_ranges="1")
    assert 600 < reader.page.evaluate("printed") <= 700
    reader.page.emulate_media(media="print")
    style = reader.page.locator(".swatch").first.evaluate("swatch => ({...getComputedStyle(swatch)})")
    assert (style["printColorAdjust"], style["backgroundColor"]) == ("exact", "rgb(0, 114, 178)")


def test_text_from_logs_is_only_text(reader):
    reader.choose("May 2026")
    names = {"</script><script>alert(1)</script>", "<img src=x onerror=alert(1)>", "<a href=x>%{x}$&amp;</a>", "<!--"}
    for card in ("models", "sessions", "contexts", "tools", "subagents"):
        assert names <= set(reader.texts(f"#{card} .name")), card
        assert names <= {row[0] for row in reader.figures(card)}, card
    assert names <= set(reader.texts("#novelties dd code"))
    reader.page.locator("#contexts .scatterlayer .point").last.hover(force=True)
    assert reader.texts("#tooltip b")[0] in names
    assert reader.page.locator("main, #tooltip, #choice").locator("a, img, script, u").count() == 0
    assert "secret" not in reader.page.locator("#answers").text_content()


def test_a_teams_page_names_its_sources_and_says_what_it_lacks(visit, home, warehouse):
    for label, period in (("ann", "--since=2026-06-01"), ("bob", "--until=2026-05-31")):
        home.run("export", home.root / "team" / label, "--label", label, period, "--warehouse", warehouse)
    reader = visit("--from", home.root / "team")
    assert len({row[0] for row in reader.figures("places") if row[0].endswith("/app")}) == 2
    assert_commands_agree(reader, "sources", "places")
    assert [row[:3] for row in reader.figures("freshness")] == [
        ["bob", "20 May 2026", "29"],
        ["ann", "18 Jun 2026", "0"],
    ]
    assert "Sources that have gone quiet: bob." in reader.words("#totals")
    assert "Titles are left out" in reader.words("#sessions")
    assert "The exports lack what is needed to judge" in reader.words("#advice")
    assert [row[0] for row in reader.figures("advice")] == [row["action"] for row in reader.run("advice")["advice"]]
    assert reader.texts("#sessions li .command")[0].startswith("ccetl explain ")
    assert not re.search("almanac|secret|/work/", reader.page.locator("#answers").text_content())


def test_the_choice_survives_back_forward_and_a_reload_and_can_be_sent(reader, browser):
    page, all_time = reader.page, reader.headline()
    reader.choose("May 2026", "/work/orchard")
    chosen = (reader.words("#subtitle"), "$25.00")
    page.locator("nav a").last.click()
    address = page.evaluate("location.href")
    page.evaluate("history.back()")
    page.wait_for_timeout(300)
    assert (page.locator("#repository").input_value(), "/work/orchard" in reader.words("#subtitle")) == ("0", False)
    page.evaluate("history.forward()")
    page.wait_for_timeout(300)
    assert (reader.words("#subtitle"), reader.headline()) == chosen
    for arrive in (page.reload, lambda: page.goto(address), *([] if browser.is_firefox else [page.go_back])):
        if arrive != page.reload:  # Playwright never hears that Firefox has come back to a page that it kept.
            page.goto("about:blank")
        arrive()
        page.locator("main[data-ready]").wait_for()
        assert (reader.words("#subtitle"), reader.headline()) == chosen
    page.evaluate("location.hash = 'period=May 1999'")
    page.locator("#unknown").wait_for()
    assert (reader.headline(), "no figures for May 1999" in reader.words("#unknown")) == (all_time, True)


def test_arrow_keys_in_a_list_make_one_entry_in_the_history(reader):
    reader.choose("May 2026")
    reader.page.locator("#period").focus()
    for _ in range(3):
        reader.page.keyboard.press("ArrowDown")
    assert "Feb" in reader.words("#subtitle")
    reader.page.evaluate("history.back()")
    reader.page.wait_for_timeout(300)
    assert "May" in reader.words("#subtitle")


def test_a_filtered_page_names_its_place_as_its_tables_do_and_claims_no_more_than_it_knows(visit):
    reader = visit("--project", "/home/bob/web/app", "--since", "2026-06-18", "--until", "2026-06-30")
    assert f"project {reader.figures('places')[0][0]}" in reader.words("#subtitle")
    assert reader.words("#change .answer").endswith("the period before it has no calls.")
    assert reader.words("#limits .answer") == "No limit was recorded in this period."
    assert "with 1 call." in reader.words("#activity .answer")


def test_a_month_is_set_against_the_calendars_month_before(reader):
    reader.choose("November 2025")
    assert "the same as 1 Oct to 31 Oct 2025" in reader.words("#change .answer")


def test_a_part_of_a_month_says_so(reader):
    reader.choose("Latest 7 days")
    reader.press("spending", "Month")
    assert reader.words("#spending .answer").endswith("(only 12 Jun to 18 Jun 2026).")
    reader.choose("May 2026")
    assert reader.figures("spending")[0][0] == "May 2026"


def test_the_change_of_a_repository_names_no_days_without_its_work(reader):
    reader.choose(repository="/work/<i>0")
    assert not re.search("Jun|Apr", reader.words("#change .answer").replace("18 Jun", ""))
    assert "cannot be compared" in reader.words("#change .answer")


def test_a_page_for_codex_alone_claims_nothing_of_the_cache_or_the_settings(visit):
    reader = visit("--client", "codex")
    assert [reader.words(f"#{card} .answer")[:20] for card in ("misses", "advice")] == ["No call was examined"] * 2


def test_a_page_without_text_tells_namesakes_apart_and_its_commands_work(visit):
    reader = visit()
    namesakes = [name for name in reader.texts("#repository option") if name.startswith("app (")]
    assert len(namesakes) == 2
    for name in namesakes:
        reader.choose(repository=name)
        assert dollars(reader.run("totals")[0]["cost_usd"]) == reader.headline()


@pytest.fixture
def pausing(home, tabs):
    """April pauses until the 5-minute cache has expired, and is refused a push. June has the hour's cache."""
    april, june = Log("april", at="2026-04-06T09:00:00"), Log("june", at="2026-06-01T09:00:00")
    april.say("Go")
    for number in range(20):
        april.wait(minutes=10)
        april.respond(f"m{number}", write=100_000 + number)
    for number in range(2):
        april.call(f"t{number}", command="git push")
        april.answer(f"t{number}", "No", is_error=True, toolDenialKind="rule")
    for name in ("ExitPlanMode", *(f"Tool{number}" for number in range(6))):
        april.call(name, name)
        april.answer(name, "No", is_error=True, toolDenialKind="rule")
    june.respond("later", write_1h=1000)
    home.sync(april, june)
    home.run("dashboard", home.root / "page.html", "--with-text")
    return Reader(tabs[0](home.root / "page.html"), home)


def test_advice_says_what_is_in_force_and_gives_the_command_for_a_choice(pausing):
    assert "Keeping the cache of main threads for an hour is already in force." in pausing.words("#advice")
    pausing.choose("April 2026")
    assert pausing.words("#advice .answer").startswith("This advice is for the whole page")
    assert "is already in force" in pausing.words("#advice")
    assert [row["topic"] for row in pausing.run("advice")["advice"]] == ["cache_lifetime"]

    pausing.choose()
    assert pausing.figures("denials")[0] == ["Bash", "a rule", "2"]
    assert pausing.figures("denials")[-1] == ["All others", "", "2"]
    assert f"Refused: {sum(row['denials'] for row in pausing.run('denials'))} tool calls" in pausing.words("#denials")
    assert "git push 2" in pausing.words("#denials")
    assert [row[2] for row in pausing.figures("time")] == [percent(row["share"]) for row in pausing.run("time")]


def test_a_long_chart_opens_on_its_costliest_day_and_keeps_its_axis_and_a_cut_table_says_so(reader):
    reader.resize(360)
    reader.choose("2025", "/work/orchard")
    reader.press("spending", "Day")
    assert "10 Jul 2025" in reader.words("#spending .answer")
    card, bars = reader.page.locator("#spending").bounding_box(), reader.page.locator(BARS)
    assert card["x"] + 60 < bars.first.bounding_box()["x"] < card["x"] + card["width"]
    assert reader.page.locator("#spending .fixed-axis .ytick").first.bounding_box()["x"] > card["x"]
    assert reader.texts("#spending .fixed-axis .ytick") == reader.texts("#spending .scrolls .ytick") != []
    reader.choose()
    rows = len(reader.figures("spending"))
    assert reader.words("#spending .more").startswith(f"Scroll the table down for all {rows} rows, and sideways")


@pytest.mark.usefixtures("only_chromium")
def test_a_tap_gives_the_figures_of_a_bar_or_an_hour(visit):
    reader = visit("--with-text", has_touch=True, is_mobile=True, viewport={"width": 360, "height": 800})
    reader.page.locator(BARS).first.tap(force=True)
    assert reader.words("#tooltip").startswith("July 2025 Total $25.00")
    reader.page.locator("#activity i").first.tap()
    reader.page.wait_for_timeout(100)
    assert (reader.page.locator("#tooltip").is_visible(), reader.texts("#tooltip b")) == (True, ["Monday 00:00"])
