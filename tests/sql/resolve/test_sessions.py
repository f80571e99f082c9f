from builders import Log, notification


def test_a_session_takes_its_best_title_and_needs_no_response(home):
    own, given, summed, asked, bare = logs = [Log(name) for name in ("1-own", "2-ai", "3-sum", "4-ask", "5-bare")]
    for log in (own, given, summed):
        log.say("First words")
    own.add("custom-title", customTitle="Old name")
    own.add("custom-title", customTitle="My name")
    own.add("ai-title", aiTitle="Its name")
    given.add("ai-title", aiTitle="Its name")
    asked.add("summary", summary="Of another session", leafUuid=summed.records[0]["uuid"], sessionId=None)
    asked.say("<command-name>/clear</command-name>")
    asked.say("<ide_selection>x</ide_selection>\nWhy  so?")
    bare.add("permission-mode")
    home.write(Log("6-empty"))
    home.store(*logs)
    assert home.rows("select session_id, title, prompts, calls, cost_usd from sessions order by 1") == [
        ("1-own", "My name", 1, 0, 0),
        ("2-ai", "Its name", 1, 0, 0),
        ("3-sum", "Of another session", 1, 0, 0),
        ("4-ask", "Why so?", 1, 0, 0),
        ("5-bare", None, 0, 0, 0),
    ]


def test_a_session_is_named_by_its_records_and_stays_in_the_project_where_it_began(home):
    main = Log()
    main.say("Go", session_id="before-clear")
    main.cwd = "/work/orchard/shed"
    main.respond("m1", sessionId=None, session_id="before-clear")
    agent = main.subagent("a1")
    agent.respond("m2", output=99)
    path = home.write(main)
    path.rename(path.with_name("renamed.jsonl"))
    home.store(agent)
    columns = "session_id, project, epoch(ended_at - started_at), subagents, own_tokens, subagent_tokens, cost_usd"
    assert home.rows(f"select {columns} from sessions") == [("s1", "/work/orchard", 2, 1, 11, 100, 0.002188)]


def test_a_turn_holds_all_that_its_prompt_set_off(home):
    by_id = Log("by-id")
    by_id.say("First", promptId="p1")
    by_id.call("t1", "Agent", prompt="Dig")
    by_id.say("Second", promptId="p2")
    by_id.respond("m1")
    by_id.answer("t1", promptId="p1", toolUseResult={"status": "async_launched", "agentId": "a1"})
    by_id.respond("m2")
    agent, child = by_id.subagent("a1"), by_id.subagent("a2", toolUseId="t2", parentAgentId="a1")
    agent.call("t2", "Agent", prompt="Deeper")
    child.respond("m3")

    by_order = Log("by-order")
    warmup = by_order.subagent("w1")
    warmup.respond("m4")
    by_order.say("First")
    by_order.call("t3")
    by_order.answer("t3")
    by_order.say(notification("b1"))
    by_order.respond("m5")
    by_order.attach("queued_command", commandMode="prompt", prompt="Queued")
    by_order.respond("m6")
    by_order.say("<command-name>/cost</command-name>")
    home.sync(by_id, agent, child, by_order, warmup)
    columns = "session_id, turn_number, title, calls, tool_calls, round_trips, subagents, own_tokens, subagent_tokens"
    assert home.rows(f"select {columns} from turns order by 1, 2") == [
        ("by-id", 1, "First", 4, 2, 1, 2, 22, 22),
        ("by-id", 2, "Second", 1, 0, 0, 0, 11, 0),
        ("by-order", 0, None, 1, 0, 0, 1, 0, 11),
        ("by-order", 1, "First", 2, 1, 1, 0, 22, 0),
        ("by-order", 2, "Queued", 1, 0, 0, 0, 11, 0),
        ("by-order", 3, "/cost", 0, 0, 0, 0, 0, 0),
    ]
