"""File changes, time worked and real limits."""

import json
from datetime import UTC, date, datetime

from builders import Log, as_capture, jsonl, tool_block
from ccetl.answers.statusline.given import Limit
from ccetl.answers.statusline.readings import record_changes
from ccetl.model.query.scope import Scope


def at(hour, minute=0):
    return int(datetime(2026, 6, 1, hour, minute, tzinfo=UTC).timestamp())


def edit(log, message_id, path, *lines, tool_use_id=None):
    log.respond(message_id, tool_block(tool_use_id or message_id, "Edit", file_path=path), stop="tool_use")
    log.answer(tool_use_id or message_id, toolUseResult={"filePath": path, "structuredPatch": [{"lines": lines}]})


def test_each_edit_counts_once_for_its_prompt_session_and_pull_request(home):
    log = Log()
    log.say("Plant")
    edit(log, "m1", "/w/a.py", "+1", "+2", "-3", tool_use_id="call_0")
    log.call("git", command="git commit; git push")
    log.answer("git", toolUseResult={"gitOperation": {"commit": {"sha": "abc"}, "push": {"branch": "trees"}}})
    log.add("pr-link", prUrl="pr/1")
    log.say("Prune")
    edit(log, "m2", "/w/data.py", "-1", tool_use_id="call_0")
    log.call("failed", "Edit", file_path="/w/a.py")
    log.answer("failed", "Not found", is_error=True)
    log.call("notebook", "NotebookEdit", notebook_path="/w/n.ipynb")
    log.answer("notebook")
    log.add("pr-link", prUrl="pr/2")
    capture = [record | {"uuid": f"c{n}"} for n, record in enumerate(as_capture(log.records[1:5]))]
    (home.projects / "capture.jsonl").write_bytes(jsonl(capture))
    home.store(log, log.resumed_as("s2"))

    assert home.rows("select path, lines_added, lines_removed, prompt from file_changes") == [
        ("/w/n.ipynb", None, None, "Prune"),
        ("/w/data.py", 0, 1, "Prune"),
        ("/w/a.py", 2, 1, "Plant"),
    ]
    operations = home.rows("select operation, sha, branch from git_operations")
    assert operations == [("push", None, "trees"), ("commit", "abc", "main")]
    work = "lines_added, lines_removed, commits, pushes"
    assert home.rows(f"select {work} from sessions order by session_id") == [(2, 2, 1, 1), (0, 0, 0, 0)]
    assert home.rows(f"select {work} from cost_by_pull_request order by pull_request") == [(2, 1, 1, 1), (0, 1, 0, 0)]
    for path in ("a.py", "w\\a.py", "/w/a.py"):
        rows = home.run("report", "file_changes", "--path", path, "--columns", "path", "--format", "json").out
        assert json.loads(rows) == [{"path": "/w/a.py"}]


def test_time_worked_leaves_out_idle_hours_and_counts_parallel_agents_once(home):
    log = Log()
    agent = log.subagent("a1")
    log.say("Build")
    log.call("t1")
    for minute in range(3):
        agent.respond(f"a{minute}")
    log.wait(minutes=20)  # A long build is work.
    log.answer("t1")
    log.wait(minutes=20)  # A person who is away as long is not.
    log.say("Again")
    log.call("t2")
    log.wait(hours=9)  # Nor is a night's wait for permission.
    log.answer("t2")
    log.wait(minutes=5)
    log.say("Thanks")
    home.store(log, agent)
    assert home.column("select active_ms / 1000 from sessions") == [25 * 60 + 7]


def test_a_window_has_its_calls_and_the_price_of_one_percent(home):
    log, other = Log(at="2026-06-01T08:30:00"), Log("s2", cwd="/work/blog", at="2026-06-01T10:30:00")
    for number in range(4):  # At 08:30, 10:30, 12:30 and 14:30, for $2 each.
        log.respond(f"m{number}", input=0, output=100_000)
        log.wait(hours=2)
    other.respond("m4", input=0, output=100_000)
    hit = {"status": "rejected", "rateLimitType": "seven_day_sonnet", "resetsAt": at(20)}
    other.respond("m5", model="<synthetic>", isApiErrorMessage=True, quotaLimits=hit)
    for now, used, resets_at in [(at(9, 30), 1, at(14)), (at(11), 8, at(14) - 1), (at(14, 31), 4, at(19))]:
        record_changes(home.warehouse.root, [Limit("five_hour", used, resets_at)], now)
    readings = home.warehouse.root / "statusline/limits.jsonl"
    readings.write_text(readings.read_text() * 2)  # As when two terminals race.
    home.sync(log, other, other.resumed_as("s3"))

    assert home.rows("select limit_name, used_share, is_reached, session_id, client from rate_limits") == [
        ("five_hour", 0.01, False, None, "claude-code"),
        ("seven_day_sonnet", None, True, "s2", "claude-code"),
        ("five_hour", 0.08, False, None, "claude-code"),
        ("five_hour", 0.04, False, None, "claude-code"),
    ]
    query = "select epoch(resets_at), used_share, calls, cost_usd, cost_per_percent_usd from limit_windows"
    windows = [(at(19), 0.04, 1, 2, 0.5), (at(14), 0.08, 3, 6, 0.5), (at(20), 1, 0, 0, None)]
    assert home.rows(query) == home.rows(query, Scope(project="blog", since=date(2026, 6, 1))) == windows
    assert home.column("select kind from files where session_id is null") == ["limit_readings"]
