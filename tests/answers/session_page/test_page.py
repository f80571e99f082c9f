"""`ccetl show --format html`. `browser_check.py` reads the same pages in a browser."""

import base64
import re
import webbrowser
from html.parser import HTMLParser
from pathlib import Path
from urllib.request import url2pathname

from builders import Log, as_capture, jsonl
from conversations import DOLLAR, PIXEL, a_bit_of_everything, a_long_turn, image
from keys import KEY


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.html, self.elements = html, []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def values(self, attribute):
        return [attributes[attribute] for _, attributes in self.elements if attribute in attributes]


def page_of(home, session, *flags):
    return Page(home.run("show", session, "--format", "html", *flags).out)


def test_it_renders_the_conversation_and_nothing_in_it_runs_loads_or_leaks(home):
    home.start_with(*a_long_turn(), *a_bit_of_everything())
    page = page_of(home, "s2")
    for part in (
        "<title>Conversation: ",
        "This page holds a conversation,</b> with its code and paths. 1 secret was masked.",
        "<strong>till</strong> slow? [secret]",
        "<h3>Found</h3>",
        '<span class="k">import</span>',
        "<del>-b\n</del><ins>+c\n</ins>",
        '<pre class="result">3 passed</pre>',
        '<section class="turn undone" id="turn-2">',
        "[An image that cannot be shown]",
    ):
        assert part in page.html
    assert page.values("src") == [f"data:image/gif;base64,{base64.b64encode(PIXEL).decode()}"]
    assert [address for address in page.values("href") if not address.startswith("#")] == ["data:,"]
    tags = [tag for tag, _ in page.elements]
    assert ({"script", "iframe"} & set(tags), tags.count("style"), page.values("onerror")) == (set(), 1, [])
    assert (KEY[13:40] in page.html, str(home.root) in page.html) == (False, False)


def test_each_mark_leads_to_its_place_and_a_pause_is_folded(home):
    home.start_with(*a_long_turn(), *a_bit_of_everything())
    page = page_of(home, "s1")
    marks = dict(re.findall(r'<a href="#([^"]+)"><title>([^<]+)', page.html))
    assert sorted(marks.values()) == [
        "10:00 Commit: 1a2b3c4 Prune the pears",
        "10:00 Compaction of 90k tokens",
        "12:00 Cache miss (expiry): 50k tokens written again, for $0.24 extra",
        "Count the plums · $4.00",
        "Row one · $4.00",
        "Turn 1, $0.00: Hello",
        "Turn 2, $22.02: Tend the orchard",
    ]
    assert "A pause of 2h 00m, folded" in page.html
    assert re.search(
        r'id="commit-\d+">[^<]+</p><span class="place" id="at-\d+"></span>.{0,120}Step weeding 0', page.html
    )
    for shown in (page, page_of(home, "s1", "--brief"), page_of(home, "s1", "--agent", "b1")):
        ids = shown.values("id")
        assert len(ids) == len(set(ids))
        assert {address[1:] for address in shown.values("href") if address.startswith("#")} <= set(ids)


def test_a_capture_has_no_times_and_still_a_picture(home):
    records = [it for it in a_long_turn()[0].records if "message" in it]
    (home.projects / "run.jsonl").write_bytes(jsonl(as_capture(records)))
    home.store()
    assert "Cost so far" in page_of(home, "s1").html


def test_past_its_limits_a_page_cuts_the_longest_texts_and_says_so(home, monkeypatch):
    monkeypatch.setattr("ccetl.answers.session_page.fitting.MOST_DETAIL", 20_000)
    monkeypatch.setattr("ccetl.answers.session_page.fitting.MOST_ENTRIES", 40)
    monkeypatch.setattr("ccetl.answers.session_page.images.MOST_IMAGE_BYTES", len(PIXEL))
    log = Log()
    log.say([image(PIXEL), image(PIXEL)])
    for number in range(50):
        log.call(f"t{number}")
        log.answer(f"t{number}", "x" * 100_000 if number == 1 else f"Result {number}.")
    home.store(log)
    html = page_of(home, "s1").html
    assert re.search(r"x{19000}\n\[Cut to keep the page small: 80,\d+ more characters\]", html)
    assert ("Result 0." in html, "Result 25." in html, "Result 49." in html) == (True, False, True)
    assert ("62 steps left out" in html, html.count("<img"), "has no room" in html) == (True, 1, True)


def test_open_writes_a_private_page_that_forget_names(home, monkeypatch):
    home.start_with(*a_long_turn(), *a_bit_of_everything())
    opened = []
    monkeypatch.setattr(webbrowser, "open", lambda address: opened.append(address) or True)
    monkeypatch.setattr("tempfile.tempdir", str(home.root))
    home.run("show", "s1", "--open")
    path = Path(url2pathname(opened[0].removeprefix("file://")))
    assert "Tend the orchard" in path.read_text(encoding="utf-8")
    assert str(path) in home.run("forget", "--session", "s1", code=1).out
    assert "Leave --format out" in home.run("show", "s1", "--open", "--format", "json", code=2).err


def test_a_teammate_in_a_session_of_its_own_has_a_lane_with_its_cost(home):
    lead, mate = Log("lead"), Log("mate", at="2026-06-01T10:00:05")
    lead.say("Go")
    lead.call("t", "Agent", prompt="The brief", name="scout", description="Scout the rows")
    lead.answer("t", "Spawned", toolUseResult={"status": "teammate_spawned", "name": "scout", "team_name": "crew"})
    mate.say("The brief", teamName="crew", agentName="scout")
    mate.respond("m", input=0, output=2 * DOLLAR, teamName="crew", agentName="scout")
    home.store(lead, mate)
    html = page_of(home, "lead").html
    for part in ("<title>Scout the rows · $2.00", "$2.00 in sessions of their own", "<code>ccetl show mate</code>"):
        assert part in html
