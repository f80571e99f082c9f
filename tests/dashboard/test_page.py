import json
import re
import sys
import webbrowser
from html import unescape

import pytest

from builders import Log, as_capture, jsonl
from ccetl.dashboard import wording

MILLION = {"input": 0, "output": 1_000_000}  # $20 at the default model's price.


class Page:
    def __init__(self, home, *arguments):
        home.run("dashboard", "page.html", *arguments)
        self.html = (home.root / "page.html").read_text(encoding="utf-8")
        self.figures = json.loads(re.search('id="figures">(.*?)</script>', self.html)[1])
        self.body = self.html[self.html.index("<body>") : self.html.index("<script")]
        self.words = " ".join(unescape(re.sub("<[^>]*>", " ", self.body)).split())

    def series(self, card, tab):
        return {trace["name"]: (trace["x"], trace["y"]) for trace in self.figures[card][tab]["data"]}

    def labels(self, card):
        (figure,) = self.figures[card].values()
        words = [label["text"] for label in figure["layout"]["annotations"]]
        return list(zip(words[::2], words[1::2], strict=True))


def orchard_and_beehive():
    orchard = Log("orchard-1", cwd="/home/secret-user/orchard", at="2026-06-01T23:00:00")
    orchard.say("secret prompt")
    orchard.add("ai-title", aiTitle="secret title")
    orchard.respond("a", "secret answer", **MILLION)
    orchard.wait(days=1)
    orchard.respond("b", model="claude-haiku-4-5", **MILLION)
    beehive = Log("beehive-1", cwd="C:\\secret-drive\\beehive", at="2026-06-08T09:00:00", version="2.1.201")
    beehive.respond("c", input=250_000, read=750_000, output=0, stop=None)
    beehive.respond("d", model="local-llama", input=0, output=5)
    for call, is_error in (("t1", True), ("t2", False)):
        beehive.respond(
            "d", {"type": "tool_use", "id": call, "name": "Bash", "input": {}}, model="local-llama", input=0
        )
        beehive.answer(call, "secret output", is_error, brandNew=1)
    beehive.cwd = "/beehive"  # Its file's folder is named after this.
    return orchard, beehive


def test_the_page_shows_the_numbers_and_no_text_or_path(home):
    home.sync(*orchard_and_beehive())
    page = Page(home)
    assert (
        "1 Jun 2026 to 8 Jun 2026 · time zone UTC The charts need JavaScript. Save this page and open it in a browser. "
        "Cost $26.15 or more, at list price Tokens 3.0M 2.0M of them output Cache hit rate 75.0% of prompt tokens "
        "Sessions 2 4 model calls Prompts 1 typed by people "
        "No price is known for 1 call (25.0%), so the costs leave that part out. "
        "The logs give only a lower bound on the output of 1 call (25.0%)."
    ) in page.words
    assert page.series("spending", "By day") == {
        "claude-opus-5-5": (["2026-06-01", "2026-06-08"], [20, 1.15]),
        "claude-haiku-4-5": (["2026-06-02"], [5]),
    }
    assert page.series("spending", "By month")["claude-opus-5-5"] == (["2026-06-01"], [21.15])
    assert page.labels("projects") == [("orchard", "$25.00"), ("beehive", "$1.15")]
    assert page.labels("tools") == [("Bash", "2 · 50.0% failed")]
    assert page.figures["cache"]["Hit rate"]["data"][0]["y"] == [0.75]
    calls = page.figures["activity"]["Calls"]["data"][0]["z"]
    assert (calls[0][9], calls[0][23], calls[1][23], sum(map(sum, calls))) == (2, 1, 1, 4)
    assert "secret" not in page.body + json.dumps(page.figures)
    named = re.findall(r"ccetl report (\w+)", page.body)
    assert len(set(named)) == 11
    assert set(named) <= {view["name"] for view in json.loads(home.run("views", "--format", "json").out)}


def test_filters_and_the_time_zone_reach_the_charts(home):
    home.sync(*orchard_and_beehive())
    page = Page(home, "--project", "/home/secret-user/orchard", "--since", "2026-06-03", "--timezone", "Asia/Tokyo")
    assert "3 Jun 2026 · time zone Asia/Tokyo · since 2026-06-03 · project orchard " in page.words
    assert page.series("spending", "By day") == {"claude-haiku-4-5": (["2026-06-03"], [5])}
    assert sorted(page.figures) == ["activity", "projects", "record_types", "spending"]
    assert "No tool was called." in page.words
    assert "secret" not in page.body
    assert "Nothing matches these filters." in Page(home, "--session", "nobody").words


def test_long_lists_are_folded_and_long_threads_thinned_without_losing_totals_or_peaks(home):
    models = [f"claude-{name}" for name in ("opus-4-1", "opus-4-5", "opus-4-6", "opus-4-7", "opus-4-8", "opus-5")]
    logs = [Log(f"s{number}", cwd=f"/work/p{number:02}", at=f"2026-{number + 1:02}-02") for number in range(12)]
    for log, model in zip(logs, models + ["claude-haiku-4-5", "claude-3-5-haiku"] * 3, strict=True):
        log.respond(log.session, model=model, input=1, output=100_000)
    for number in range(2000):
        if number == 1234:
            logs[0].add("system", subtype="compact_boundary", compactMetadata={"trigger": "auto"})
        logs[0].respond(f"m{number}", model=models[0], input=0, output=0, read=9000 if number == 777 else number + 1)
    home.sync(*logs)
    page = Page(home)
    assert page.labels("projects")[8:] == [("p10", "$0.50"), ("3 others", "$1.20")]
    assert sum(page.series("spending", "By week")["other models"][1]) == pytest.approx(2.7, abs=0.001)
    assert '<button aria-pressed="true">By week</button>' in page.body
    lines = page.figures["context"]["Context"]["data"]
    assert (len(lines), max(lines[0]["y"]), lines[0]["y"][-1]) == (5, 9000, 2000)
    assert len(lines[0]["y"]) <= 301
    assert [y for y, mark in zip(lines[0]["y"], lines[0]["marker"]["symbol"], strict=True) if mark == "diamond"] == [
        1235
    ]


def test_a_capture_with_no_time_project_or_price_is_still_counted(home):
    log = Log()
    log.respond("a", {"type": "tool_use", "id": "t1", "name": "Read", "input": {}}, model="local-llama")
    home.write(log, jsonl(as_capture(log.records)))
    home.sync()
    page = Page(home)
    assert "Cost no price " in page.words
    assert "No price is known for 1 call (100.0%)" in page.words
    assert sorted(page.figures) == ["context", "record_types", "tools"]
    assert page.labels("tools") == [("Read", "1 · no result")]


def test_an_empty_warehouse_gives_a_page_that_can_be_opened(home, monkeypatch):
    home.write(Log())
    home.sync()
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    printed = home.run("dashboard", "new folder/page.html", "--open")
    page = home.root / "new folder/page.html"
    assert "The warehouse is empty." in page.read_text(encoding="utf-8")
    assert page.stat().st_size < 5_000_000
    assert opened == [page.as_uri()]
    assert "No browser was found" in printed.err


def test_a_folder_or_another_kind_of_file_is_not_overwritten(home):
    (home.root / "notes.txt").write_text("mine")
    assert "is no HTML page" in home.run("dashboard", "notes.txt", code=2).err
    assert (home.root / "notes.txt").read_text() == "mine"
    assert "is a folder" in home.run("dashboard", home.root, code=2).err


def test_without_plotly_the_command_says_what_to_install(home, monkeypatch):
    home.sync(*orchard_and_beehive())
    monkeypatch.setitem(sys.modules, "plotly.offline", None)
    assert "`pip install plotly`" in home.run("dashboard", "page.html", code=1).err
    assert not (home.root / "page.html").exists()


def test_small_amounts_are_never_worded_as_nothing():
    assert list(map(wording.dollars, (None, 0, 0.001, 12.5, 1234.5678))) == [
        "no price",
        "$0.00",
        "under $0.01",
        "$12.50",
        "$1,235",
    ]
    assert list(map(wording.percent, (None, 0, 0.0001, 0.125))) == ["n/a", "0.0%", "under 0.1%", "12.5%"]
    assert list(map(wording.rounded, (0, 999, 1500, 999_999, 2_500_000_000))) == ["0", "999", "1.5k", "1.0M", "2.5B"]
