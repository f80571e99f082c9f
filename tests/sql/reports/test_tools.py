from datetime import UTC, date, datetime

from builders import Log, tool_block
from examples import Examples

examples = Examples()


def at(second):
    return datetime(2026, 6, 1, 10, 0, second, tzinfo=UTC)


def use(log, tool="Bash", result="ok", *, fails=False, seconds=1, **arguments):
    tool_use_id = f"{log.session}-{log.agent}-{len(log.records)}"
    log.call(tool_use_id, tool, **arguments)
    log.wait(seconds=seconds - 1)
    log.answer(tool_use_id, result, fails)


@examples.add
def counted(log):
    use(log)
    use(log, seconds=9)
    use(log, fails=True, seconds=2)
    use(log, result="The user doesn't want to proceed.", fails=True, seconds=60)
    log.wait(days=1)
    log.call("open")
    agent = log.subagent("a1")
    for tool in ("mcp__notes__find", "mcp__notes__find", "mcp__mail__send"):
        use(agent, tool)
    use(agent, "mcp__notes__add", fails=True)
    return [agent]


def test_tools_are_counted_overall_by_day_by_thread_and_by_server(counted):
    assert counted.rows("from tool_frequency") == [
        ("Bash", 5, 1, 1, 0.25, 2000, 9000),
        ("mcp__notes__find", 2, 0, 0, 0, 1000, 1000),
        ("mcp__mail__send", 1, 0, 0, 0, 1000, 1000),
        ("mcp__notes__add", 1, 1, 0, 1, 1000, 1000),
    ]
    assert counted.rows("from tools_by_day where tool_name = 'Bash'") == [
        (date(2026, 6, 1), "Bash", 4, 1, 1, 0.25, 2000, 9000),
        (date(2026, 6, 2), "Bash", 1, 0, 0, None, None, None),
    ]
    assert counted.rows("from tools_by_thread limit 2") == [
        ("main", "Bash", 5, 1, 1, 0.25, 2000, 9000),
        ("subagent", "mcp__notes__find", 2, 0, 0, 0, 1000, 1000),
    ]
    assert counted.rows("from mcp_tools") == [
        ("notes", 3, "find", 2, 0, 0, 0, 1000, 1000),
        ("notes", 3, "add", 1, 1, 0, 1, 1000, 1000),
        ("mail", 1, "send", 1, 0, 0, 0, 1000, 1000),
    ]


def test_errors_are_grouped_by_their_telling_line_and_repeats_by_their_call(home):
    log, other = Log(), Log("s2")
    use(log, "Bash", "Exit code 2\nBuilding\nsrc/a.c:10: error: no type", fails=True, command="make", description="1")
    use(log, "Bash", "Exit code 2\n/tmp/b.c:7: error: no type\nStop", fails=True, command="make", description="2")
    use(log, "Bash", "Exit code 1", fails=True, command="false")
    use(log, "Bash", command="false")
    for _ in range(3):
        use(log, "Edit", "<tool_use_error>No match.\nString: failed</tool_use_error>", fails=True, file_path="a")
    use(other, "Edit", "No match.", fails=True, file_path="a")
    home.store(log, other)
    assert home.rows("from tool_errors") == [
        ("Edit", "No match.", 4, 2, at(13)),
        ("Bash", "<path>:N: error: no type", 2, 1, at(3)),
        ("Bash", "Exit code 1", 1, 1, at(5)),
    ]
    assert home.rows("from repeated_failures") == [
        ("s1", None, "Edit", '{"file_path":"a"}', 3, at(9), at(13), "No match."),
        ("s1", None, "Bash", "make", 2, at(1), at(3), "/tmp/b.c:7: error: no type"),
    ]


@examples.add
def touched(log):
    for tool in ("Read", "Read", "Edit", "MultiEdit", "Write", "Grep"):
        use(log, tool, file_path="/a.py")
    use(log, "Edit", fails=True, file_path="/a.py")
    use(log, "NotebookEdit", notebook_path="/b.ipynb")
    log.call("unanswered", "Write", file_path="/c.py")


def test_files_count_what_succeeded(touched):
    assert touched.rows("from file_activity") == [("/a.py", 2, 2, 1, 1, 1, at(13)), ("/b.ipynb", 0, 1, 0, 0, 1, at(15))]


@examples.add
def prompted(log):
    for trips in (0, 2, 3):
        log.say(f"Take {trips}")
        for _ in range(trips):
            use(log)
    log.say("Both at once")
    log.respond("both", tool_block("p1"), tool_block("p2"), stop="tool_use")
    log.say("<command-name>/clear</command-name>")


def test_round_trips_fall_into_bands_and_parallel_calls_are_one(prompted):
    assert prompted.rows("from round_trips_per_prompt") == [
        (0, 0, 1, 0.25, 0, 0, 0, 0),
        (1, 1, 1, 0.25, 2, 0.000204, 0, 0),
        (2, 3, 2, 0.5, 5, 0.00102, 0, 0),
    ]


@examples.add
def skilled(log):
    log.say("<command-message>review is running</command-message>\n<command-name>/review</command-name>")
    log.call("t1", "Skill", skill="review")
    log.call("t2", "SlashCommand", command="/review src/a.py")
    log.add("system", subtype="local_command", content="/model opus")
    log.say("Why does <command-name>/other</command-name> show?")
    return [log.resumed_as("skilled-fork")]


def test_a_skill_is_one_name_whoever_starts_it(skilled):
    assert skilled.rows("from skills_and_commands") == [("review", 3, 1, 2, 1, at(3)), ("model", 1, 1, 0, 1, at(4))]


@examples.add
def hooked(log):
    def summarise(batch, **durations):
        hooks = [{"command": command, "durationMs": duration} for command, duration in durations.items()]
        log.add("system", subtype="stop_hook_summary", toolUseID=batch, hookInfos=hooks)

    log.attach("hook_non_blocking_error", hookEvent="Stop", toolUseID="b1", command="lint", durationMs=10)
    summarise("b1", lint=10, chime=5)
    log.attach("hook_cancelled", hookEvent="Stop", toolUseID="b2")
    summarise("b2", lint=30)
    log.attach("hook_cancelled", hookEvent="Stop", toolUseID="b3")
    summarise("b3", lint=20, chime=5)
    for _ in range(2):
        log.attach("hook_blocking_error", hookEvent="PreToolUse", toolUseID="t1", blockingError={"command": "guard"})


def test_a_stop_hook_in_both_an_attachment_and_a_summary_ran_once(hooked):
    assert hooked.rows("from hook_runs") == [
        ("Stop", "lint", 3, 1, 0, 1, 20, 60),
        ("PreToolUse", "guard", 2, 0, 2, 0, None, None),
        ("Stop", "chime", 2, 0, 0, 0, 5, 10),
        ("Stop", None, 0, 0, 0, 1, None, None),
    ]


@examples.add
def carried(log):
    use(log, "Read", "x" * 4000, file_path="/big")
    log.wait(days=1)
    log.respond("carried-1", tool_block("t2", command="ls\n  -l"), write_1h=1000)
    log.answer("t2", "x" * 400)
    log.respond("carried-2", read=1000, write=100)
    agent = log.subagent("a1")
    agent.respond("elsewhere")
    log.respond("carried-3", read=1100)
    log.respond("carried-4", model="unheard-of")
    log.add("system", subtype="compact_boundary")
    use(log, "Read", "No call follows.", file_path="/last")
    return [agent]


def test_a_result_is_carried_by_its_own_thread_until_a_compaction(carried):
    query = "select * exclude (tool_call_id, session_id, agent_id, ts, tool_use_id, file_id, byte_offset, block_number)"
    big = ("Read", "/big", 1000, 4, 0.0084, 1)  # 1,000 tokens at $8 + $0.20 + $0.20 a million.
    assert carried.rows(f"{query} from costly_tool_results") == [big, ("Bash", "ls -l", 100, 3, 0.00052, 1)]
    assert carried.rows(f"{query} from costly_tool_results", until=date(2026, 6, 1)) == [big]


@examples.add
def delegated(log):
    agents = []
    for name in ("a1", "a2"):
        log.call(f"t-{name}", "Agent", prompt=name, subagent_type="Explore")
        agents.append(log.subagent(name, agentType="Explore", toolUseId=f"t-{name}"))
    agents.append(log.subagent("stray"))
    for agent in agents:
        agent.say(agent.agent)
    agents[0].respond("delegated-1", "Found.")
    log.answer("t-a1", "Found.", toolUseResult={"agentId": "a1", "status": "completed"})
    return agents


def test_deliveries_are_shared_out_within_each_type(delegated):
    assert delegated.rows("from subagent_deliveries") == [
        ("Explore", "delivered", 1, 0.5, 0),
        ("Explore", "unfinished", 1, 0.5, 0),
        ("unknown", "unknown", 1, 1, 0),
    ]
