"""What a reader does with a session's page, in Chromium. `make browser` runs it."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from conversations import a_bit_of_everything, a_long_turn

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def read(browser, home):
    home.start_with(*a_long_turn(), *a_bit_of_everything())

    def read(session, **options):
        path, page = home.root / f"{session}.html", browser.new_page(**options)
        path.write_text(home.run("show", session, "--format", "html").out, encoding="utf-8")
        page.requests = []
        page.on("request", lambda request: page.requests.append(request.url))
        page.goto(path.as_uri())
        return page

    return read


def test_nothing_runs_or_loads_even_without_the_security_policy(read):
    page = read("s2", bypass_csp=True)
    page.evaluate("document.querySelectorAll('details').forEach(it => it.open = true)")
    page.wait_for_load_state("networkidle")
    assert page.title().startswith("Conversation: </code>")
    assert [address for address in page.requests if not address.startswith("data:")] == [page.url]
    assert page.locator("img").evaluate_all("all => all.map(it => it.naturalWidth)") == [1]


def test_with_scripts_off_each_mark_leads_to_something_in_view(read):
    page = read("s1", java_script_enabled=False)
    marks = page.locator("svg a[href]")
    assert marks.count() == 7
    for mark in marks.all():
        mark.focus()
        page.keyboard.press("Enter")
        target = page.locator(mark.get_attribute("href"))
        assert target.is_visible()
        assert -1 <= target.bounding_box()["y"] < page.viewport_size["height"]


def test_the_keyboard_opens_a_result_and_a_search_finds_folded_text(read):
    page = read("s2")
    assert not page.get_by_text("3 passed").is_visible()
    page.locator("details.call > summary").first.press("Enter")
    assert page.get_by_text("3 passed").is_visible()
    # A link to some text finds it as the browser's own search does.
    page.goto(f"{page.url}#:~:text=%2Bc")
    assert page.locator("ins").first.is_visible()
    page.goto(f"{page.url.partition('#')[0]}?again#:~:text=3%20passed")
    page.get_by_text("3 passed").wait_for()


@pytest.mark.parametrize("session", ["s1", "s2"])
def test_it_fits_a_phone_in_the_dark(read, session):
    page = read(session, viewport={"width": 360, "height": 700}, color_scheme="dark")
    page.evaluate("document.querySelectorAll('details').forEach(it => it.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(17, 21, 26)"
