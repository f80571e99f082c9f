"""What must hold for every shipped view."""

import re
from datetime import date

import duckdb
import pytest

import reference
from builders import Log, as_capture, jsonl, notification, thinking_block, tool_block
from ccetl.model.query.library import resolve_steps, shipped_views
from ccetl.model.query.scope import Scope
from ccetl.model.query.view_graph import ViewGraph
from shortcuts import built_once

VIEWS = shipped_views()
PUBLIC = {name: view for name, view in VIEWS.items() if view.is_public}
MATCHING_NOTHING = {
    "since": Scope(since=date(2999, 1, 1)),
    "until": Scope(until=date(1999, 1, 1)),
    "project": Scope(project="nowhere"),
    "session": Scope(session="nobody"),
    "source": Scope(source="no-machine"),
}
# Their headers say so.
FILTERS_THAT_DO_NOT_APPLY = {
    "sync_runs": {"project", "session", "source"},
    "five_hour_blocks": {"project", "session", "source"},
    "limit_windows": {"project", "session", "source"},
}
FILTERS_THAT_DO_NOT_APPLY |= {name: set(MATCHING_NOTHING) for name in ("version_history", "clients")}


def working_session():
    log = Log()
    log.add("custom-title", customTitle="Prune the trees")
    log.say("<command-name>/review</command-name>")
    log.say("Prune the trees")
    log.respond("m1", thinking_block("Hm."), write=9000, stop=None)
    log.respond("m1", tool_block("t1", "Read", file_path="/a.py"), tool_block("t2", "mcp__notes__find"), write=9000)
    log.answer("t1", "x" * 400)
    log.answer("t2")
    for number in range(2):
        log.respond(f"make{number}", tool_block(f"make{number}", command="make $(ls) | tail"), read=9000, write=100)
        log.answer(f"make{number}", "Exit code 2", is_error=True)
    log.shell("git commit -m Prune", "[main 1a2b3c4] Prune", read=9000)
    log.call("push", command="git push")
    log.answer("push", "No", toolDenialKind="user-rejected")
    log.add("system", subtype="api_error", error={"status": 529}, retryInMs=500)
    log.attach("hook_success", hookEvent="Stop", toolUseID="b1", command="lint", durationMs=10)
    log.add("system", subtype="stop_hook_summary", toolUseID="b1", hookInfos=[{"command": "lint"}, {"command": "say"}])
    log.wait(days=1)
    log.version = "2.1.201"
    log.say("Go on", newKey=1)
    log.respond("m2", write_1h=9500)
    log.add("system", subtype="compact_boundary", compactMetadata={"trigger": "auto", "preTokens": 9500})
    log.respond("m3", write=2000, model="unheard-of")
    log.call("edit", "Edit", file_path="/a.py")
    log.answer("edit", toolUseResult={"structuredPatch": [{"lines": ["+"]}], "gitOperation": {"push": {"branch": "b"}}})
    limit = {"status": "rejected", "rateLimitType": "five_hour", "resetsAt": 1780400000}
    log.respond("m4", "API Error", model="<synthetic>", isApiErrorMessage=True, quotaLimits=limit)
    log.add("pr-link", prNumber=1, prUrl="https://git.example/pull/1")
    log.add("cost-state", totalCostUSD=0.2)
    log.add("new-type", parentUuid="missing")
    return log


def delegating_session():
    log = Log("s3", cwd="/work/blog")
    log.say("Ask around")
    agents = [log.subagent(name, agentType="Explore", toolUseId=f"t-{name}") for name in ("a1", "a2")]
    for agent in agents:
        log.call(f"t-{agent.agent}", "Agent", prompt="Look", subagent_type="Explore")
        log.answer(f"t-{agent.agent}", toolUseResult={"agentId": agent.agent, "status": "async_launched"})
        agent.say("Look")
        agent.respond(f"m-{agent.agent}", "Found.", write=3000)
    log.say(notification("a1", result="Found."))
    log.call("open")
    return [log, *agents]


def wasteful_session():
    log = Log("s5")
    log.attach("skill_listing", content="- poems: Writes verse.")
    for number in range(6):
        log.wait(minutes=20)
        log.respond(f"w{number}", tool_block(f"w{number}", "Read", file_path="/a.py"), write=100_000)
        log.answer(f"w{number}")
    return log


@built_once
def filled(home):
    """A warehouse with something for every view, and with copies of it."""
    log, captured = working_session(), Log("s4")
    fork = log.resumed_as("s2")
    fork.say("Again")
    fork.respond("m5", read=2000)
    captured.respond("m6")
    result = {"type": "result", "subtype": "success", "session_id": "s4", "uuid": "r1", "total_cost_usd": 0.1}
    home.write(captured, jsonl([*as_capture(captured.records), result]) + b'{"cut\n{"unfinished')
    clone = Log("s9", cwd="/laptop/orchard")
    clone.respond("m9")
    clone.add("pr-link", prNumber=2, prUrl="https://git.example/ada/orchard/pull/2", prRepository="ada/orchard")
    home.sync(log, fork, clone, wasteful_session(), *delegating_session())


@pytest.fixture
def database(filled):
    with filled.database() as database:
        yield database


def test_each_header_gives_the_real_columns_and_grain(database):
    faults = []
    for name, view in VIEWS.items():
        database.execute(f"create or replace table result as from {name}")
        connection = database.connection
        columns = {column: kind for column, kind, *_ in connection.execute("describe result").fetchall()}
        key = "1" if view.grain == "one row" else f"row({view.grain})"
        rows, keys = connection.execute(f"select count(*), count(distinct {key}) from result").fetchone()
        if rows != keys:
            faults.append(f"{name} has {rows} rows for {keys} of {view.grain}")
        if view.is_public and rows == 0:
            faults.append(f"{name} is empty, so this warehouse needs a record for it")
        if view.is_public and list(columns) != list(view.columns):
            faults.append(f"{name} has the columns {list(columns)}")
        if view.is_public and "HUGEINT" in columns.values():
            faults.append(f"{name} has a sum that is not cast to bigint")
    assert faults == []


def test_a_filter_that_matches_nothing_leaves_no_rows_or_only_zeros(filled):
    leaks = {}
    for flag, scope in MATCHING_NOTHING.items():
        # Reports read only entities, so one filter is enough to show that each passes their emptiness on.
        views = [view for view in PUBLIC.values() if view.subject == "entities" or flag == "since"]
        with filled.database(scope) as filtered:
            for view in views:
                if has_findings(filtered.execute(f"from {view.name}").fetchall(), view):
                    leaks.setdefault(view.name, set()).add(flag)
    assert leaks == FILTERS_THAT_DO_NOT_APPLY


def has_findings(rows, view):
    """A summary or a checklist keeps its rows, with their labels and numbering, and has nothing in them."""
    labels = view.grain.split(", ")
    figures = [
        value
        for row in rows
        for column, value in zip(view.columns, row, strict=True)
        if column not in labels and not isinstance(value, str)
    ]
    return bool(rows) and (any(figures) or all(figure is None for figure in figures))


def test_reports_read_only_public_views_and_entities_read_none():
    """A filter wraps each entity, so an entity that read another would be filtered twice, and lose whole sessions."""
    with duckdb.connect() as connection:
        graph = ViewGraph(VIEWS, connection)
        reads = {view: graph.references(view) for view in VIEWS.values()}
    faults = []
    for view, names in reads.items():
        own_steps = {name for name, other in VIEWS.items() if other.subject == view.subject and not other.is_public}
        if view.subject == "entities":
            faults += [f"{view.name} reads {name}" for name in names & PUBLIC.keys()]
        else:
            faults += [f"{view.name} reads {name}" for name in names - PUBLIC.keys() - own_steps]
    assert faults == []


def test_each_public_view_asks_a_question_and_explains_its_columns():
    assert [name for name, view in PUBLIC.items() if not view.question.endswith("?")] == []
    assert [name for name, view in PUBLIC.items() if not all(view.columns.values())] == []


def test_no_two_files_have_one_name():
    library = VIEWS["usage"].path.parents[1]
    assert len([*library.glob("entities/[!.]*.sql"), *library.glob("reports/*/[!.]*.sql")]) == len(VIEWS)
    assert len(list(library.glob("resolve/*/[!.]*.sql"))) == len(resolve_steps())


def test_the_reference_pages_are_current():
    stale = [path.name for path, text in reference.pages().items() if path.read_text(encoding="utf-8") != text]
    assert stale == [], "Run `make docs`."


def test_the_reference_describes_each_public_view_once():
    described = re.findall(r"^### (.*)", "".join(reference.pages().values()), re.MULTILINE)
    assert sorted(described) == sorted(PUBLIC)
