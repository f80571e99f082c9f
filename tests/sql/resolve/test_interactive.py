"""What people do in a terminal: rewinds, pastes, permissions, shell edits and teammates in panes."""

from builders import Log
from every_record import BANNER, from_teammate
from shortcuts import built_once

CURLY = "say \u201cone\u201d\n"


def rewound():
    log = Log("rewound")
    log.say("Keep")
    kept = log.respond("r1")
    for number in (2, 3):
        log.say("Regret")
        log.respond(f"r{number}")
    log.say("Instead", parentUuid=kept["uuid"])
    log.respond("r4")
    log.say("After a broken chain", parentUuid=None)
    log.respond("r5")
    return log


def prompted():
    log = Log("prompted")
    log.say('Why <pasted_content id="7">this trace</pasted_content id="7">')
    log.say('<channel source="chat" user="ada">Ship it</channel>', isMeta=True, origin={"kind": "channel"})
    log.wait(minutes=5)
    log.say('<scheduled-task name="nightly">Prune</scheduled-task>')
    log.respond("p1")
    return log


def permitted():
    """Each record takes a second."""
    log = Log("permitted")
    log.say("Go")
    for name, source in (("asked", "user_temporary"), ("hooked", "hook")):
        log.call(name)
        log.wait(seconds=19)
        log.add("call-started", toolUseId=name, uuid=None)
        log.wait(seconds=2)
        log.answer(name, permissionDecision={"source": source})
    for name, tool, seconds in (("slow-edit", "Edit", 299), ("quick-edit", "Edit", 59), ("slow-command", "Bash", 299)):
        log.call(name, tool)
        log.wait(seconds=seconds)
        log.answer(name)
    return log


def edited():
    log = Log("edited")
    log.say("Go")
    for path, patched in (("/curly.txt", "say \u201ctwo\u201d"), ("/other.txt", "something else")):
        log.call(path, "Edit", file_path=path)
        # A hunk is found even where its line number is off.
        patch = [{"newStart": 3, "lines": [f"-{CURLY[:-1]}", f"+{patched}"]}]
        facts = {"originalFile": CURLY, "oldString": '"one"', "newString": '"two"', "structuredPatch": patch}
        log.answer(path, toolUseResult={"filePath": path} | facts)
    log.call("sed", command="sed -i s/a/b/ *.py; false")
    shown = [{"filePath": "/a.py", "hunks": [{"lines": ["-a", "+b", "+c"]}]}]
    diff = {"files": shown, "changedFiles": ["/a.py", "/new.py"], "createdFiles": ["/new.py"]}
    log.answer("sed", "Exit code 1", is_error=True, toolUseResult={"bashEditDiff": diff})
    return log


def teamed():
    lead = Log("lead")
    lead.say("Go")
    for name in ("ann", "bob", "cy"):
        lead.call(name, "Agent", prompt="Help", name=name)
        lead.answer(name, toolUseResult={"status": "teammate_spawned", "name": name, "team_name": "crew"})
    mate = Log("pane", at="2026-06-01T10:00:10")
    fields = {"teamName": "crew", "agentName": "bob"}
    mate.say(from_teammate("team-lead", "Help"), **fields)
    mate.respond("b1", "Last words", **fields)
    mate.wait(minutes=5)
    mate.say(from_teammate("team-lead", '{"type":"shutdown_request"}'), **fields)
    lead.wait(minutes=1)
    idle = '{"type":"idle_notification","result":"Last words"}'
    lead.say(BANNER + from_teammate("ann", "My report") + from_teammate("ann", idle) + from_teammate("bob", idle))
    return lead, mate


@built_once
def used(home):
    home.sync(rewound(), prompted(), permitted(), edited(), *teamed())
    return home


def test_a_rewind_undoes_its_turns_and_keeps_their_cost(used):
    assert used.rows("select title, is_undone, calls from turns where session_id = 'rewound' order by turn_number") == [
        ("Keep", False, 1),
        ("Regret", True, 1),
        ("Regret", True, 1),
        ("Instead", False, 1),
        ("After a broken chain", False, 1),
    ]


def test_pastes_and_channels_are_prompts_and_a_timer_is_none(used):
    assert used.rows("select kind, title from turns where session_id = 'prompted' order by turn_number") == [
        ("prompt", "Why this trace"),
        ("prompt", "Ship it"),
        ("timer", "Prune"),
    ]
    assert used.rows("select prompts, active_ms from sessions where session_id = 'prompted'") == [(2, 2000)]


def test_a_wait_for_permission_is_the_persons_time(used):
    assert used.rows("""
        select tool_use_id, wait_ms, duration_ms, is_wait_estimated from tool_calls
        where session_id = 'permitted' order by ts
    """) == [
        ("asked", 20_000, 3000, False),
        ("hooked", 20_000, 3000, False),
        ("slow-edit", 300_000, None, True),
        ("quick-edit", None, 60_000, False),
        ("slow-command", None, 300_000, False),
    ]
    assert used.rows("select person_ms, tools_ms from sessions where session_id = 'permitted'") == [(320_000, 386_000)]


def test_a_shell_edit_counts_and_is_marked(used):
    assert used.rows("""
        select path, lines_added, lines_removed, is_new from file_changes where is_shell_edit order by path
    """) == [("/a.py", 2, 1, False), ("/new.py", None, None, True)]
    assert used.rows("select lines_added, lines_removed from sessions where session_id = 'edited'") == [(4, 3)]
    assert used.column("select is_whole from file_versions where path = '/a.py'") == [False]


def test_a_replayed_edit_is_restored_only_as_its_patch_shows_it(used):
    used.run("restore", used.root / "back", "--file", "/curly.txt")
    assert (used.root / "back/curly.txt").read_text("utf-8") == "say \u201ctwo\u201d\n"
    assert used.column("select is_whole from file_versions where path = '/other.txt' and state = 'after'") == [False]


def test_an_idle_notification_delivers_last_words_unless_a_report_came_first(used):
    assert used.rows("select tool_use_id, report, delivery from subagents order by 1") == [
        ("ann", "My report", "delivered"),
        ("bob", "Last words", "delivered"),
        ("cy", None, "unfinished"),
    ]
    assert used.rows("select active_ms, tools_ms from sessions where session_id = 'pane'") == [(1000, 0)]
    assert "left no log" in " ".join(used.run("subagents", "lead").out.split())
