from datetime import date

from builders import MODEL, Log, jsonl, notification, text_block, thinking_block, tool_block
from ccetl.model.query.scope import Scope


def test_types_and_keys_are_counted_in_the_current_version_of_a_log(home):
    log = Log()
    log.say("Replaced")
    home.store(log)
    lines = [
        b'{"type":"user","sessionId":"s1"}\n',
        b'{"type":"user","sessionId":"s1","sessionName":1,"session_id":"s0"}\n',
        b'{"type":"system","subtype":"x"}\n',
        b'{"type":"progress"}\n',
        b"not json\n",
    ]
    home.write(log, b"".join(lines))
    home.store()
    user, other_user, system, progress, broken = map(len, lines)
    assert home.rows("from coverage_types") == [
        ("user", 2, 0.4),
        ("progress", 1, 0.2),
        ("system", 1, 0.2),
        (None, 1, 0.2),
    ]
    assert home.rows("from coverage_subtypes") == [
        ("user", None, "conversation", 2, 0.4, user + other_user),
        ("progress", None, "bookkeeping", 1, 0.2, progress),
        ("system", "x", "metadata", 1, 0.2, system),
        (None, None, "unreadable", 1, 0.2, broken),
    ]
    assert home.rows("select category, types, records, share, round(size_share * 161) from coverage_categories") == [
        ("conversation", 1, 2, 0.4, 100),
        ("bookkeeping", 1, 1, 0.2, 20),
        ("metadata", 1, 1, 0.2, 32),
        ("unreadable", 0, 1, 0.2, 9),
    ]
    assert home.rows("from coverage_keys") == [
        ("type", 4, 0.8),
        ("sessionId", 2, 0.4),
        ("sessionName", 1, 0.2),
        ("session_id", 1, 0.2),
        ("subtype", 1, 0.2),
    ]
    assert home.rows("from coverage_keys_by_type") == [
        ("progress", "type", 1, 1),
        ("system", "subtype", 1, 1),
        ("system", "type", 1, 1),
        ("user", "sessionId", 2, 1),
        ("user", "session_id", 1, 0.5),
        ("user", "sessionName", 1, 0.5),
        ("user", "type", 2, 1),
    ]


def test_content_shapes_and_speakers(home):
    log = Log()
    log.say([text_block("Look at this"), {"type": "image"}])
    log.respond("m1", thinking_block("Hm."), tool_block("t1"), tool_block("t2"))
    log.answer("t1")
    log.attach("queued_command", commandMode="prompt", prompt="And this")
    log.say(notification("b1"))
    log.respond("m2")
    agent = log.subagent("a1")
    agent.say("Search")
    home.store(log, agent)
    assert home.rows("from coverage_content") == [
        ("assistant", "list", "text", 1, 1, 0.5),
        ("assistant", "list", "thinking", 1, 1, 0.5),
        ("assistant", "list", "tool_use", 2, 1, 0.5),
        ("user", "string", "text", 3, 3, 0.6),
        ("user", "list", "image", 1, 1, 0.2),
        ("user", "list", "text", 1, 1, 0.2),
        ("user", "list", "tool_result", 1, 1, 0.2),
    ]
    assert home.rows("from coverage_speakers") == [
        ("agent", "agent_prompt", "user", 1, 0.2),
        ("client", "notification", "user", 1, 0.2),
        ("person", "prompt", "attachment", 1, 0.2),
        ("person", "prompt", "user", 1, 0.2),
        ("tool", "tool_result", "user", 1, 0.2),
    ]


def test_drift_follows_versions_in_numeric_order(home):
    log = Log(version="2.1.9")
    log.add("summary", version=None)
    log.say("One", oldKey=1, rareKey=1)
    log.version = "2.1.10"
    log.say("Two", newKey=1, oldKey=1)
    log.wait(days=1)
    log.version = "2.1.100"
    log.say("Three", newKey=1, rareKey=1)
    log.add("mode", version=None)
    home.store(log)
    latest = [("2.1.100", 3, "added", "type", "mode", 1), ("2.1.100", 3, "dropped", "key", "oldKey", 2)]
    assert home.rows("select * exclude (client) from version_changes") == [
        ("2.1.10", 2, "added", "key", "newKey", 2),
        ("2.1.10", 2, "dropped", "type", "summary", 1),
        *latest,
    ]
    assert home.rows("select * exclude (client) from version_changes", Scope(since=date(2026, 6, 2))) == latest
    assert home.rows("select * exclude (client) from version_spans where what = 'type' or name like '%Key'") == [
        ("type", "summary", "2.1.9", "2.1.9", 1, 1),
        ("type", "user", "2.1.9", "2.1.100", 3, 3),
        ("type", "mode", "2.1.100", "2.1.100", 1, 1),
        ("key", "oldKey", "2.1.9", "2.1.10", 2, 2),
        ("key", "rareKey", "2.1.9", "2.1.100", 2, 2),
        ("key", "newKey", "2.1.10", "2.1.100", 2, 2),
    ]


def test_load_health_counts_each_finding(home):
    log = Log()
    log.say("Half a pair: \ud83d", parentUuid="missing")
    for number in range(6):
        log.add(f"new{number}")
    log.respond("m1", model="unheard-of")
    log.respond("m2", tool_block("t1"), tool_block("t2"), tool_block("t3"), stop=None)
    log.answer("t1")
    home.write(log, jsonl(log.records) + b'not json\n{"type":')
    home.sync()
    assert home.rows("select topic, count, needs_attention, split_part(finding, ': ', 2) from load_health") == [
        ("malformed_records", 1, True, ""),
        ("oversized_records", 0, False, ""),
        ("unknown_types", 6, True, "new0, new1, new2, new3, new4 and more"),
        ("unpriced_calls", 1, True, "unheard-of"),
        ("repaired_records", 1, False, ""),
        ("pending_bytes", 8, False, ""),
        ("lower_bound_calls", 1, False, ""),
        ("calls_without_result", 2, False, ""),
        ("dangling_parents", 1, False, ""),
        ("impossible_counts", 0, False, ""),
        ("unlogged_subagents", 0, False, ""),
        ("possible_forks", 0, False, ""),
    ]


def test_lines_and_blocks_come_down_to_calls_in_steps_that_add_up(home):
    log = Log()
    log.respond("m1", tool_block("t1"), input=0, output=1000, stop=None)
    log.respond("m1", tool_block("t1"), tool_block("t2"), input=0, output=5000)
    fork = log.resumed_as("s2")
    advice = {"type": "advisor_message", "model": MODEL, "output_tokens": 500}
    fork.respond("m2", input=0, output=2000, usage={"iterations": [advice]})
    fork.respond("m3", output=7, model="unheard-of")
    fork.respond("m4", input=0, output=0, model="<synthetic>")
    home.store(log, fork)
    assert home.rows("from usage_reconciliation") == [
        (1, "assistant_lines", 7, 14_007, 0.28, 1, None),
        (2, "less_repeats", -1, -1000, -0.02, 0, None),
        (3, "less_copies", -2, -6000, -0.12, 0, None),
        (4, "less_synthetic", -1, 0, 0, 0, None),
        (5, "plus_side_calls", 1, 500, 0.01, 0, None),
        (6, "billed_calls", 4, 7507, 0.15, 1, 0),
    ]
    assert home.rows("select count(*), sum(output_tokens), sum(cost_usd) from usage") == [(4, 7507, 0.15)]
    assert home.rows("from tool_reconciliation") == [(6, 1, 3, 2)]


def test_a_whole_session_is_compared_with_the_clients_own_figures(home):
    stated, run, silent = Log("s1"), Log("s2"), Log("s3")
    for day in (1, 2):
        for log in (stated, run, silent):
            log.respond(f"{log.session}-{day}", input=0, output=5000)
        stated.add("cost-state", totalCostUSD=0.125 * day)
        run.add("result", total_cost_usd=0.1 * day)
        for log in (stated, run):
            log.wait(days=1)
    home.store(stated, run, silent)
    query = "select * exclude (project, title) from cost_reconciliation"
    assert home.rows(query) == [("s1", 0.2, 0.25, None, -0.05, 0, 0), ("s2", 0.2, None, 0.2, 0, 0, 0)]
    assert home.rows(query, Scope(since=date(2026, 6, 2))) == home.rows(query)
