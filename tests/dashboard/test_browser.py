import shutil

import pytest
from playwright.sync_api import sync_playwright
from sample_logs import write_sample

from builders import Log, jsonl

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
CHARTS = ["spending", "projects", "activity", "cache", "misses", "context", "tools", "record_types", "subagents"]
MARKS = ".bars .point path, .scatterlayer .point, .hm image"

pytestmark = pytest.mark.skipif(
    not CHROMIUM, reason="The dashboard was not tried in a browser: chromium is not on PATH."
)


@pytest.fixture
def visit(home):
    """Writes the page and opens it. Whatever it then logs or fetches fails the test."""
    noise = []

    def opened(width):
        home.run("dashboard", "page.html")
        address = (home.root / "page.html").as_uri()
        page = browser.new_page(viewport={"width": width, "height": 900}, offline=True)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: noise.append(str(what)))
        page.on("request", lambda request: request.url == address or noise.append(request.url))
        page.goto(address)
        return page

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        yield opened
    assert noise == []


def drawn(page):
    return page.locator("section", has=page.locator(MARKS)).evaluate_all("cards => cards.map(card => card.id)")


def tooltip(page, card, mark):
    page.locator(f"#{card} {mark}").first.hover(force=True)
    return page.locator(f"#{card} .hoverlayer > g").first.text_content()


def test_every_chart_is_drawn_on_a_laptop_and_fits_a_phone(home, visit):
    write_sample(home.projects.parent, sessions=8)
    home.sync()
    page = visit(1280)
    assert drawn(page) == CHARTS
    assert "failed" in tooltip(page, "tools", ".bars .point path")
    page.get_by_role("button", name="By month").click()
    assert "June 2026" in tooltip(page, "spending", ".bars .point path")

    page.set_viewport_size({"width": 360, "height": 740})
    page.locator("#record_types svg[width='314']").first.wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert drawn(page) == CHARTS


def test_names_from_logs_are_shown_as_text_even_on_a_single_day(home, visit):
    names = ["</script><script>alert(1)</script>", "<img src=x onerror=alert(1)>", "<a href=x>%{x}$&amp;</a>", "<!--"]
    logs = [Log(f"<b>{number}", cwd=f"/work/<i>{number}", version=f"2.1.{number}<u>") for number in range(len(names))]
    for log, name in zip(logs, names, strict=True):
        log.add(name, **{name: 1})
        log.respond(log.session, model=name)
        log.call(f"tool-{log.session}", name)
        log.call(f"agent-{log.session}", "Agent", prompt="Go", subagent_type=name)
        log.answer(f"agent-{log.session}")
    logs[0].respond("priced", model="<b>bold", output=1000)
    for number, log in enumerate(logs):
        (home.projects / f"{number}.jsonl").write_bytes(jsonl(log.records))
    home.sync()
    home.warehouse.prices.write_text("model,input,cache_write_5m,cache_write_1h,cache_read,output\n<b>bold,1,1,1,1,2\n")
    page = visit(360)
    assert drawn(page) == [chart for chart in CHARTS if chart != "misses"]
    shown = ["</script><scr…(1)</script>", "<img src=x on…or=alert(1)>", names[2], names[3]]
    for card in ("tools", "subagents", "record_types"):
        assert set(shown) <= set(page.locator(f"#{card} .annotation-text").all_text_contents())
    assert "<b>bold" in page.locator("#spending .legend li").all_text_contents()
    assert "<b>bold" in tooltip(page, "spending", ".bars .point path")
    assert "<i>0" in tooltip(page, "projects", ".bars .point path")
    assert names[1] in page.locator("#novelties code").all_text_contents()
    assert page.locator("main").locator("a, img, script, i, u").count() == 0
