"""Where two lines claim one thing. The right one is always the one that would lose by its place or its size."""

import copy

from builders import Log, as_capture, jsonl, tool_block


def test_a_gateways_reused_tool_ids_are_separate_calls_each_with_its_own_result(home):
    one, two = Log("one"), Log("two", at="2026-06-02T10:00:00")
    one.respond("m1", tool_block("call_0", command="ls"))
    one.answer("call_0", "a")
    one.respond("m2", tool_block("call_0", command="make"))
    one.respond("m3", tool_block("call_0", command="make test"))
    one.answer("call_0", "bb", is_error=True)
    for size in (3, 4):
        two.respond("fixed", tool_block("call_0", command="pwd"), f"Call {size}", input=size, requestId=None)
        two.answer("call_0", "c" * size)
    for number, report in enumerate(("Pears", "Plums", "Figs")):
        two.respond(f"spawn{number}", tool_block("call_0", "Task", prompt=report))
        two.answer("call_0", report)
    named = two.subagent("a1", toolUseId="call_0")
    named.say("Pears")
    home.store(one, two, named, one.resumed_as("z-copy"))
    assert home.rows("""select tools.session_id, target, outcome, result_chars, input_tokens
        from tool_calls as tools join usage using (call_id) where tool_name = 'Bash' order by tools.ts""") == [
        ("one", "ls", "ok", 1, 1),
        ("one", "make", "no_result", None, 1),
        ("one", "make test", "error", 2, 1),
        ("two", "pwd", "ok", 3, 3),
        ("two", "pwd", "ok", 4, 4),
    ]
    assert home.rows("select agent_id, report from subagents") == [
        ("call_0", "Plums"),
        ("call_0-2", "Figs"),
        ("a1", "Pears"),
    ]


def test_the_full_copy_and_the_original_session_win(home):
    blanked = Log("blanked")
    blanked.say("Prune")
    blanked.call("t1")
    blanked.answer("t1", "three trees")
    blanked.records += copy.deepcopy(blanked.records)
    blanked.records[0]["message"]["content"] = blanked.records[2]["message"]["content"][0]["content"] = ""

    transcript = Log("transcript")
    transcript.respond("m-captured", input=5, output=1)
    (capture,) = as_capture(transcript.records)
    capture["message"]["usage"]["input_tokens"] = 900
    capture["timestamp"] = "2026-01-01T00:00:00Z"
    (home.projects / "a-run.jsonl").write_bytes(jsonl([capture]))

    original = Log("original")
    original.respond("m-sent")
    sent = original.resumed_as("background")
    sent.records[0]["sessionKind"] = "bg"
    original.say("Still here")

    main = Log("main")
    aside = main.subagent("a1")
    main.respond("m-aside")
    aside.records = [main.records[0] | {"isSidechain": True, "timestamp": "2026-01-01T00:00:00Z"}]

    home.store(blanked, transcript, original, sent, main, aside)
    assert home.column("select result_chars from tool_calls") == [11]
    assert home.column("select text from messages where session_id = 'blanked' and kind in ('prompt', 'meta')") == [
        "Prune"
    ]
    assert home.rows("""select message_id, usage.session_id, kind, input_tokens from usage join files using (file_id)
        where message_id like 'm-%' order by 1""") == [
        ("m-aside", "main", "transcript", 1),
        ("m-captured", "transcript", "transcript", 5),
        ("m-sent", "original", "transcript", 1),
    ]


def test_what_only_one_of_a_calls_lines_says_is_weighed_by_what_that_line_is(home):
    log, other = Log(), Log("other")
    log.respond("late-facts", stop=None)
    log.respond("late-facts", usage={"speed": "fast", "server_tool_use": {"web_search_requests": 2}})
    log.respond("zeroed", stop=None)
    log.respond("zeroed", input=0, output=0)
    log.respond("fixed", input=30, requestId=None)
    other.respond("fixed", input=40, requestId=None)
    (capture,) = as_capture([Log("run").respond("captured")])
    capture["message"]["stop_reason"] = "end_turn"
    (home.projects / "run.jsonl").write_bytes(jsonl([capture]))
    home.store(log, other)
    assert home.rows("select message_id, is_fast, web_searches, output_is_final from usage order by 1") == [
        ("captured", False, 0, False),
        ("fixed", False, 0, True),
        ("fixed", False, 0, True),
        ("late-facts", True, 2, True),
        ("zeroed", False, 0, False),
    ]
