"""Agents whose logs are missing, and calls whose counts are."""

from builders import Log, notification, thinking_block, tool_block
from every_record import relay


def spawn(log, agent_id):
    log.call(f"spawn-{agent_id}", "Task", prompt="Count")
    return log.subagent(agent_id)


def test_what_a_parent_relays_counts_once_and_the_agents_own_log_wins(home):
    log = Log()
    log.say("Go")
    agent = spawn(log, "a1")
    work = "Let me look.", tool_block("t1", command="ls")
    for line in (agent.say("Count"), agent.respond("m1", *work, output=1, stop=None), agent.answer("t1", "abc")):
        relay(log, line, "spawn-a1")
    log.answer("spawn-a1", "Three", toolUseResult={"status": "completed", "agentId": "a1"})
    home.sync(log, log.resumed_as("s2"))
    calls = """select usage.session_id, output_tokens, kind, (select list(result_chars) from tool_calls
        where agent_id = 'a1'), (select count(*) from messages where agent_id = 'a1')
        from usage join files using (file_id) where agent_id = 'a1'"""
    assert home.rows(calls) == [("s1", 1, "transcript", [3], 3)]
    fates = "select session_id, is_logged, report, delivery, calls from subagents"
    assert home.rows(fates) == [("s1", True, "Three", "delivered", 1)]
    assert home.column("select sum(calls) from usage_reconciliation where step_number < 6") == [2]

    agent.records[1]["message"]["usage"]["output_tokens"] = 80
    home.sync(agent)
    assert home.rows(calls) == [("s1", 80, "subagent", [3], 3)]


def test_an_agent_with_no_log_has_no_cost_and_makes_the_totals_lower_bounds(home):
    log = Log()
    spawn(log, "a1")
    figures = {"totalTokens": 900, "totalToolUseCount": 4, "totalDurationMs": 70}
    log.answer("spawn-a1", "Three", toolUseResult={"status": "completed", "agentId": "a1", **figures})
    spawn(log, "a2")
    log.answer("spawn-a2", toolUseResult={"status": "async_launched", "agentId": "a2"})
    usage = "<usage><subagent_tokens>7</subagent_tokens><tool_uses>1</tool_uses><duration_ms>5</duration_ms></usage>"
    log.say(notification("a2", result="Four").replace("</result>", f"</result>{usage}"))
    home.sync(log)
    assert home.rows("select is_logged, cost_usd, columns('reported_.*') from subagents order by agent_id") == [
        (False, None, 900, 4, 70),
        (False, None, 7, 1, 5),
    ]
    assert home.rows("select cost_usd from threads order by depth") == [(0.000408,), (None,), (None,)]
    assert home.rows("select subagents, unlogged_subagents from sessions") == [(2, 2)]
    assert "at least $0.00 at list price (2 subagents with no log)" in home.run("report").out


def test_a_count_that_is_not_final_gets_an_estimate_beside_it(home):
    log = Log()
    for name, model in (("newer", "claude-opus-5-5"), ("older", "claude-opus-4-6")):
        for block in (thinking_block("") | {"signature": "s" * 1000}, "w" * 1000, tool_block(name, a="x" * 992)):
            log.respond(name, block, model=model, input=0, output=1, stop=None)
    log.respond("final", "w" * 1000, input=0, output=5)
    log.respond("ample", "w", input=0, output=500, stop=None)
    log.respond("impossible", "w" * 100, input=0, output=-5)
    home.store(log, log.resumed_as("s2"))
    columns = "output_tokens, estimated_output_tokens, estimated_cost_usd - cost_usd, has_impossible_count"
    assert home.rows(f"select {columns} from usage order by position") == [
        (1, 15 + 208 + 370 + 445, 0.02074, False),
        (1, 15 + 175 + 270 + 328, 0.019675, False),
        (5, 5, 0, False),
        (500, 500, 0, False),
        (0, 15 + 37, 0.00104, True),
    ]
    overview = " ".join(home.run("report").out.split())
    assert "507 output logged, about 2,383 in all" in overview
    assert "about $0.05 with the missing output estimated" in overview
    assert "negative, absurdly large or no number (1)" in overview
