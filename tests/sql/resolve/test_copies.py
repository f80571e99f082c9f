import copy

import pytest

from builders import Log, jsonl, notification, text_block, thinking_block, token_counts, tool_block

COUNTS = """
    select
        session_id,
        count(*) filter (where thing = 'prompt'),
        count(*) filter (where thing = 'block'),
        count(*) filter (where thing = 'tool'),
        sum(output_tokens)
    from (
        select session_id, kind as thing from messages
        union all by name select session_id, 'block' as thing from content_blocks
        union all by name select session_id, 'tool' as thing from tool_calls
        union all by name select session_id, output_tokens from usage
    )
    group by all
    order by all"""
WHOLE, ONE_MORE_TURN = (1, 5, 1, 20), (1, 2, 0, 10)


def conversation(session):
    log = Log(session)
    log.say("Prune the trees")
    log.respond(f"{session}-m1", thinking_block("Which?"), stop=None)
    log.respond(f"{session}-m1", tool_block(f"{session}-t1"), stop="tool_use")
    log.answer(f"{session}-t1", "three trees")
    log.respond(f"{session}-m2", "Pruned.")
    return log


def go_on(log):
    log.say(f"More, {log.session}")
    log.respond(f"{log.session}-next")
    return log


def sdk_fork(origin, session):
    fork = origin.resumed_as(session)
    for record in fork.records:
        record["forkedFrom"] = {"sessionId": origin.session, "messageUuid": record["uuid"]}
        record["uuid"] = f"{session}-{record['uuid']}"
    fork.records[-1]["timestamp"] = "2026-06-02T10:00:00.000Z"
    return fork


def replay(log):
    log.records += [record | {"uuid": f"again-{record['uuid']}"} for record in log.records]


@pytest.mark.parametrize("copies_first", [False, True])
def test_a_copy_in_another_session_counts_for_its_origin(home, copies_first):
    origins = [conversation(f"z-{kind}") for kind in ("named", "redated", "resumed", "sdk")]
    named, redated, resumed = (log.resumed_as(log.session.replace("z-", "a-")) for log in origins[:3])
    for record in named.records[1:3]:
        record["requestSessionId"], record["message"]["usage"] = "z-named", token_counts(0, 0)
    for record in redated.records:
        record["timestamp"] = "2026-06-03T10:00:00.000Z"
    fork = sdk_fork(origins[3], "b-sdk")
    copies = [go_on(log) for log in (named, redated, resumed, sdk_fork(fork, "a-sdk"), fork)]
    origins[0].wait(days=9)
    origins[0].add("system", subtype="turn_duration")  # It outlives its copy, so only the name tells them apart.
    for logs in (copies, origins) if copies_first else (origins, copies):
        home.store(*logs)
    assert home.rows(COUNTS) == [
        *[(session, *ONE_MORE_TURN) for session in ("a-named", "a-redated", "a-resumed", "a-sdk", "b-sdk")],
        *[(log.session, *WHOLE) for log in origins],
    ]


def test_a_copy_within_a_session_counts_once(home):
    aside, compacted, orphaned, replayed = map(conversation, ("aside", "compacted", "orphaned", "replayed"))
    sidechain = aside.subagent("aside_question-1")
    sidechain.records = [record | {"isSidechain": True, "requestId": "new"} for record in aside.records]
    compacted.records += copy.deepcopy(compacted.records)
    compacted.records[-2]["message"]["content"][0]["content"] = ""
    replay(replayed)
    path = home.write(orphaned)
    path.with_name("orphaned.orphaned-1-ab.jsonl").write_bytes(jsonl(orphaned.records[:4]))
    path.with_name("orphaned.jsonl.superseded-1").write_bytes(jsonl(orphaned.records))
    home.store(sidechain, aside, compacted, replayed)
    assert home.rows(COUNTS) == [(session, *WHOLE) for session in ("aside", "compacted", "orphaned", "replayed")]
    assert home.rows("select distinct agent_id, result_chars from tool_calls") == [(None, 11)]
    assert home.column("select count(*) from events where session_id = 'orphaned'") == [14]


def test_a_copy_whose_origin_is_gone_counts_and_so_do_true_repeats(home):
    log = Log()
    for number in range(2):
        log.say("Continue")
        log.respond(f"m{number}", "Yes.")
        log.respond(f"m{number}", "Yes.")
    home.store(log, sdk_fork(conversation("gone"), "s2"))
    assert home.rows(COUNTS) == [("s1", 2, 6, 0, 20), ("s2", *WHOLE)]


def test_a_fork_subagents_first_lines_are_no_second_call_or_result(home):
    main = Log()
    spawn = main.call("t1", "Agent", subagent_type="fork", prompt="Count")
    fork = main.subagent("a1", toolUseId="t1")
    fork.add("assistant", message=spawn["message"] | {"usage": token_counts(output=2)})
    stand_in = {"type": "tool_result", "tool_use_id": "t1", "content": "Fork started"}
    fork.say([stand_in, text_block("<fork-boilerplate>You are a fork.</fork-boilerplate> Count")])
    home.store(fork, main)
    assert home.rows("select agent_id, outcome from tool_calls") == [(None, "no_result")]
    assert home.rows("select agent_id, output_tokens from usage") == [(None, 10)]


def test_a_copied_or_replayed_subagent_is_one_agent_with_one_story(home):
    old = Log("old")
    old.call("t1", "Task", prompt="Look")
    old.say("Look", isSidechain=True, parentUuid=None)
    old.respond("m1", "Seen.", isSidechain=True)
    old.answer("t1", "Seen.")
    new = Log("new", at="2026-07-01T10:00:00")
    new.call("t2", "Agent", prompt="Count")
    new.answer("t2", "Async agent launched", toolUseResult={"status": "async_launched", "agentId": "a2"})
    agent = new.subagent("a2")
    agent.say("Count")
    agent.respond("m2", "Four.")
    new.say(notification("a2", result="Four."))
    replay(new)
    replay(agent)
    home.sync(old, go_on(old.resumed_as("a-copy")), new, agent)
    assert home.rows("select session_id, report, delivery from subagents") == [
        ("old", "Seen.", "delivered"),
        ("new", "Four.", "delivered"),
    ]
    story = home.column("select event from subagent_timeline where agent_id = 'a2'")
    assert story == ["spawned", "receipt", "finished", "notification"]


def test_a_copy_is_known_by_whichever_sign_is_left(home):
    first = Log("z-first")
    first.say("It began first, and outlives its copy")
    redated = first.resumed_as("a-redated")
    redated.records[0]["timestamp"] = "2026-06-03T10:00:00.000Z"
    first.wait(days=9)
    first.add("system", subtype="compact_boundary")
    replay(first)

    # A fork gives its last record a new time, so only the chain of uuids leads back.
    last = Log("z-last")
    last.say("The last record")
    middle = sdk_fork(last, "b-middle")
    third = sdk_fork(middle, "a-third")
    third.records[0]["timestamp"] = "2026-06-04T10:00:00.000Z"

    early = conversation("z-early")
    home.store(first, redated, last, middle, third, early, sdk_fork(sdk_fork(early, "gone"), "a-grandchild"))
    assert home.column("select session_id from messages where kind = 'prompt' order by 1") == [
        "z-early",
        "z-first",
        "z-last",
    ]
    assert home.column("select count(*) from compactions") == [1]
