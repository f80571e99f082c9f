"""One history for all the dashboard's tests, since a page takes seconds to write."""

import pytest

from builders import Log, as_capture, jsonl, tool_block
from ccetl.jobs.sync import sync
from ccetl.store.folder import WarehouseFolder
from rollouts import Rollout, usage

HAIKU = "claude-haiku-4-5"  # Per million tokens: read $0.10, output $5.
HOSTILE = ["</script><script>alert(1)</script>", "<img src=x onerror=alert(1)>", "<a href=x>%{x}$&amp;</a>", "<!--"]
LONG_TOOL = "mcp__plugin_orchard_management_suite__list_every_harvest_record_by_variety"


def a_year_in_the_orchard():
    """On the 10th of each month up to June 2026: $20 of Opus and $5 of Haiku. On the last, twice the Opus."""
    for month in range(12):
        log = Log(f"month-{month}", at=f"{2025 + (month + 6) // 12}-{(month + 6) % 12 + 1:02}-10T12:00:00")
        log.say("Count the pears.")
        log.respond(f"opus-{month}", input=0, output=2_000_000 if month == 11 else 1_000_000)
        log.respond(f"haiku-{month}", model=HAIKU, input=0, output=1_000_000)
        yield log


def a_long_session():
    """It is compacted once, and later pauses until its cache has expired."""
    log, cached = Log("long", cwd="/work/it's a press", at="2026-06-16T23:30:00"), 0
    log.say("Press the apples.")
    for number in range(400):
        if number == 60:
            log.add("system", subtype="compact_boundary", compactMetadata={"trigger": "auto", "preTokens": cached})
            cached = 0
        write = 1500 if cached else 20_000
        if number == 300:
            log.wait(hours=2)
            cached, write = 0, cached + write
        log.respond(f"long-{number}", read=cached, write=write, output=100)
        cached += write
    return log


def a_cheap_session_with_the_largest_context():
    log = Log("peak", cwd="/home/ann/web/app", at="2026-06-18T09:00:00")
    log.say("secret prompt")
    log.add("ai-title", aiTitle="Read the whole almanac")
    for number in range(200):
        log.respond(
            f"peak-{number}", "secret answer", model=HAIKU, input=0, output=0, read=900_000 if number == 77 else 10
        )
    for call, is_error in (("t1", True), ("t2", False)):
        log.respond(f"tool-{call}", tool_block(call, LONG_TOOL, note="secret input"), model=HAIKU)
        log.answer(call, "secret output", is_error)
    return log


def hostile_names():
    for number, name in enumerate(HOSTILE):
        log = Log(f"<b>{number}", cwd=f"/work/<i>{number}", at="2026-05-20T10:00:00", version=f"2.1.30{number}<u>")
        log.say(name)
        log.add(name, **{name: 1})
        log.respond(f"odd-{number}", model=name)
        log.call(f"odd-tool-{number}", name)
        log.call(f"odd-agent-{number}", "Agent", prompt="Go", subagent_type=name)
        log.answer(f"odd-agent-{number}")
        yield log


def write_history(folder):
    namesake = Log("namesake", cwd="/home/bob/web/app", at="2026-06-18T10:00:00")
    namesake.respond("unfinished", input=0, output=50_000, stop=None)
    undated = Log("undated")
    undated.respond("undated", input=100_000)  # $0.40.
    logs = [*a_year_in_the_orchard(), a_long_session(), a_cheap_session_with_the_largest_context(), *hostile_names()]
    (folder / "claude").mkdir(parents=True)
    for number, records in enumerate([*(log.records for log in [*logs, namesake]), as_capture(undated.records)]):
        (folder / f"claude/{number}.jsonl").write_bytes(jsonl(records))
    codex = Rollout(day="2026-06-17")
    codex.begin()
    limit = {"used_percent": 40, "window_minutes": 300, "resets_at": 1_781_661_600}  # At 02:00 on that day.
    codex.count(usage(100_000), rate_limits={"primary": limit})
    codex.write(folder / "codex")
    return [folder / "claude", folder / "codex"]


@pytest.fixture(scope="session")
def made(tmp_path_factory):
    """What has been made so far, and the folder that it is in."""
    return {}, tmp_path_factory.mktemp("dashboard")


@pytest.fixture
def warehouse(home, made):
    root = made[1] / "warehouse"
    if not root.exists():
        assert sync(WarehouseFolder(root), write_history(made[1] / "logs")).errors == []
    return root


@pytest.fixture
def page_file(home, made, warehouse):
    """Writes the page for these flags once."""
    pages, folder = made

    def written(*flags):
        if flags not in pages:
            path = folder / f"page-{len(pages)}.html"
            home.run("dashboard", path, *flags, *([] if "--from" in flags else ["--warehouse", warehouse]))
            pages[flags] = path
        return pages[flags]

    return written
