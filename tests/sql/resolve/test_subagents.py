from builders import Log, jsonl, notification, text_block
from examples import Examples

FATES = "select agent_id, status, report, delivery, delivered_to from subagents order by 1"

examples = Examples()


def launch(parent, agent_id, **meta):
    """A background agent that has read its prompt. Only the main thread's receipts have details."""
    call = f"spawn-{agent_id}"
    parent.call(call, "Agent", prompt=f"Work, {agent_id}")
    details = None if parent.agent else {"status": "async_launched", "agentId": agent_id}
    parent.answer(call, "On its way.", toolUseResult=details)
    agent = parent.subagent(agent_id, toolUseId=call, requestShape="background", **meta)
    agent.say(f"Work, {agent_id}")
    return agent


def hand_back(agent, call, message, *, is_accepted):
    agent.call(call, "SubagentHandback", message=message)
    agent.answer(call, [text_block('{"success":true}' if is_accepted else '{"success":false}')])


def receive(thread, agent_id, report):
    origin = {"kind": "peer", "handback": True, "senderTaskId": agent_id, "handbackReportText": report}
    thread.say(f"Report: {report}", origin=origin, isMeta=True)


def test_inline_agents_are_told_apart_by_their_chains_and_linked_by_their_prompts(home):
    log = Log(version="1.0.80")
    for name in ("Pears", "Plums"):
        log.call(f"t-{name}", "Task", prompt=name, description=f"Count {name}", subagent_type="counter")
    for name in ("Plums", "Pears", "Stray"):
        log.say(name, isSidechain=True, parentUuid=None, uuid=name.lower())
    for name, output in (("Pears", 3), ("Plums", 4)):
        log.respond(name, f"{output} {name}", isSidechain=True, parentUuid=name.lower(), output=output, stop=None)
    log.answer("t-Pears", "3 Pears")
    log.answer("t-Plums", "4 Plums", toolUseResult={"status": "completed", "agentId": "a-named"})
    home.sync(log)
    columns = "agent_id, tool_use_id, agent_type, description, depth, output_tokens, report, delivery"
    assert home.rows(f"select {columns} from subagents order by 1") == [
        ("a-named", "t-Plums", "counter", "Count Plums", 1, 4, "4 Plums", "delivered"),
        ("pears", "t-Pears", "counter", "Count Pears", 1, 3, "3 Pears", "delivered"),
        ("stray", None, None, None, 1, 0, None, "unknown"),
    ]


def test_foreground_agents_report_through_their_calls_result(home):
    main = Log()
    for name in ("flat", "framed", "halted", "running", "warmup"):
        if name != "warmup":
            main.call(f"t-{name}", "Task", prompt=name)
        agent = main.subagent(name, **{"toolUseId": "t-framed"} if name == "framed" else {})
        agent.say(name)
        agent.respond(name, f"By {name}", stop=None if name in ("halted", "running") else "end_turn")
        path = home.write(agent)
        if name in ("flat", "warmup"):
            path.rename(path.parents[2] / path.name)
    main.answer("t-flat", "By flat", toolUseResult={"status": "completed", "agentId": "flat"})
    main.answer("t-framed", "[Subagent hand-back]\nBy framed")
    main.answer("t-halted", "[Request interrupted by user for tool use]", is_error=True)
    main.call("t-no-file", "Task", prompt="Left no file")
    main.answer("t-no-file", "Only this")
    main.call("t-refused", "Task", prompt="Never ran")
    main.answer("t-refused", "The user doesn't want to proceed", is_error=True)
    home.sync(main)
    assert home.rows(FATES) == [
        ("flat", "finished", "By flat", "delivered", "main"),
        ("framed", "finished", "By framed", "delivered", "main"),
        ("halted", "interrupted", "By halted", "unfinished", None),
        ("running", "unfinished", "By running", "unfinished", None),
        ("t-no-file", "finished", "Only this", "delivered", "main"),
        ("warmup", "finished", "By warmup", "unknown", None),
    ]


@examples.add
def background(main):
    names = ("attached", "enqueued", "fetched", "killed", "running", "stopped-1", "stopped-2", "told")
    agents = [launch(main, name) for name in names]
    for agent in agents:
        is_done = agent.agent not in ("killed", "running", "stopped-2")
        agent.respond(agent.agent, "Text", stop="end_turn" if is_done else None)
    launch(main, "no-file")
    main.attach("queued_command", commandMode="task-notification", prompt=notification("attached", result="Text"))
    main.add("queue-operation", operation="enqueue", content=notification("enqueued", result="Text"))
    main.call("fetch", "TaskOutput", task_id="fetched")
    task = {"task_id": "fetched", "task_type": "local_agent", "status": "completed", "output": "Text"}
    main.answer("fetch", toolUseResult={"task": task})
    main.say(notification("killed", "killed", result="Text"))
    main.say(notification("stopped-1</task-id><task-id>stopped-2", "stopped"))
    odd = "a &lt;b&gt; &amp;amp; </result> <status>failed</status> ?x&copy=1"
    main.say(notification("shell") + notification("told", result="Text") + notification("no-file", result=odd))
    return agents


def test_a_background_report_is_delivered_only_when_a_thread_reads_it(background):
    assert background.rows(FATES) == [
        ("attached", "finished", "Text", "delivered", "main"),
        ("enqueued", "finished", "Text", "undelivered", None),
        ("fetched", "finished", "Text", "delivered", "main"),
        ("killed", "killed", "Text", "unfinished", None),
        ("no-file", "finished", "a <b> &amp; </result> <status>failed</status> ?x&copy=1", "delivered", "main"),
        ("running", "unfinished", "Text", "unfinished", None),
        ("stopped-1", "finished", "Text", "undelivered", None),
        ("stopped-2", "stopped", "Text", "unfinished", None),
        ("told", "finished", "Text", "delivered", "main"),
    ]


@examples.add
def handed_back(main):
    heard, lost, refused = launch(main, "heard"), launch(main, "lost"), launch(main, "refused", finished=True)
    for agent in (heard, lost):
        hand_back(agent, f"{agent.agent}-1", "The report", is_accepted=True)
        hand_back(agent, f"{agent.agent}-2", "Second thoughts", is_accepted=False)
        agent.respond(f"{agent.agent}-bye", "Goodbye", stop=None)
    hand_back(refused, "refused-1", "Too early", is_accepted=False)
    receive(main, "heard", "The report")
    main.say(notification("lost", result="Goodbye"))
    return [heard, lost, refused]


def test_the_report_is_the_first_hand_back_that_was_accepted(handed_back):
    assert handed_back.rows(FATES) == [
        ("heard", "finished", "The report", "delivered", "main"),
        ("lost", "finished", "The report", "undelivered", None),
        ("refused", "unfinished", None, "unfinished", None),
    ]
    assert handed_back.rows("select step, event, thread, text from subagent_timeline where agent_id = 'heard'") == [
        (1, "spawned", "main", "Work, heard"),
        (2, "receipt", "main", None),
        (3, "hand_back_accepted", "heard", "The report"),
        (4, "hand_back_refused", "heard", "Second thoughts"),
        (5, "report_received", "main", "The report"),
    ]


@examples.add
def resumed(main):
    again, busy, handed, unread = agents = [launch(main, name) for name in ("again", "busy", "handed", "unread")]
    for agent in agents:
        if agent is handed:
            hand_back(agent, "h1", "One", is_accepted=True)
            receive(main, "handed", "One")
        else:
            agent.respond(f"{agent.agent}-1", "One")
            main.say(notification(agent.agent, result="One"))
        main.call(f"send-{agent.agent}", "SendMessage", to=agent.agent, message="More")
        agent.say("More", origin={"kind": "coordinator"}, isMeta=True)
    again.respond("again-2", "Two")
    main.say(notification("again", result="Two"))
    busy.call("c1")
    hand_back(handed, "h2", "Two", is_accepted=True)
    receive(main, "handed", "Two")
    unread.respond("unread-2", "Two")
    return agents


def test_a_resumed_agent_shows_its_latest_round(resumed):
    assert resumed.rows(FATES) == [
        ("again", "finished", "Two", "delivered", "main"),
        ("busy", "unfinished", None, "unfinished", None),
        ("handed", "finished", "Two", "delivered", "main"),
        ("unread", "finished", "Two", "undelivered", None),
    ]
    story = resumed.column("select event from subagent_timeline where agent_id = 'again'")
    assert story == ["spawned", "receipt", "finished", "notification", "resumed", "finished", "notification"]


@examples.add
def nested(main):
    lead = launch(main, "lead", agentType="planner", description="Lead")
    early, late, silent = (launch(lead, name, parentAgentId="lead") for name in ("early", "late", "silent"))
    deep = launch(early, "deep", parentAgentId="early")
    for child, parent in ((deep, early), (early, lead)):
        child.respond(child.agent, "Mine")
        parent.say(notification(child.agent, result="Mine"))
    lead.respond("lead", "Waiting.")
    main.say(notification("lead", result="Waiting."))
    late.respond("late", "Mine")
    main.say(notification("late", result="Mine"))
    return [lead, early, late, silent, deep]


def test_a_lead_that_returns_early_loses_its_childrens_reports(nested):
    columns = "agent_id, agent_type, parent_agent_id, depth, delivery, delivered_to, returned_early"
    assert nested.rows(f"select {columns} from subagents order by 1") == [
        ("deep", None, "early", 3, "delivered", "early", False),
        ("early", None, "lead", 2, "delivered", "lead", False),
        ("late", None, "lead", 2, "misdelivered", "main", False),
        ("lead", "planner", None, 1, "delivered", "main", True),
        ("silent", None, "lead", 2, "unfinished", None, False),
    ]


def test_workflow_agents_report_to_their_workflows_journal(home):
    main = Log()
    main.call("t1", "Workflow", script="...")
    main.answer("t1", "Started", toolUseResult={"status": "async_launched", "taskId": "w1", "runId": "wf_1"})
    folder = home.write(main).with_suffix("") / "subagents/workflows/wf_1"
    folder.mkdir(parents=True)
    for name in ("data", "lost", "text"):
        agent = main.subagent(name)
        agent.say("Count")
        if name == "lost":
            agent.call("out", "StructuredOutput", plums=2)
            agent.answer("out", "Structured output provided successfully")
        agent.respond(name, f"By {name}")
        (folder / f"agent-{name}.jsonl").write_bytes(jsonl(agent.records))
    entries = [("started", "lost", None), ("result", "text", "By text"), ("result", "data", {"pears": 3})]
    journal = [{"type": kind, "agentId": name, "result": result} for kind, name, result in entries]
    (folder / "journal.jsonl").write_bytes(jsonl(journal))
    home.sync()
    assert home.rows("select agent_id, tool_use_id, report, delivery, delivered_to from subagents order by 1") == [
        ("data", "t1", '{"pears":3}', "delivered", "wf_1"),
        ("lost", "t1", '{"plums":2}', "undelivered", None),
        ("text", "t1", "By text", "delivered", "wf_1"),
    ]
    assert home.column("select count(*) from runs") == [0]
