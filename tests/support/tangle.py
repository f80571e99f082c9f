"""Logs that are related in every way that a rule knows, beside some that only seem to be."""

import json

from builders import Log, as_capture, jsonl, notification, thinking_block, tool_block

LONG_ID = "toolu_01AbCdEfGhIjKlMnOpQr"


def tangled_files():
    return {**_copies_and_agents(), **{log.relative_path: jsonl(log.records) for log in (*_gateways(), *_strangers())}}


def _copies_and_agents():
    old = Log("old")
    old.say("Count", promptId="p1")
    old.call("t1", "Task", prompt="Pears")
    old.say("Pears", isSidechain=True, parentUuid=None)
    old.respond("m1", "Three", isSidechain=True)
    old.answer("t1", "Three")
    for size in (300, 700):
        old.respond("gateway", thinking_block(f"Of {size}"), input=0, output=0, requestId=None)
        old.respond("gateway", f"Size {size}", input=size, requestId=None)
        old.say(f"After {size}")
    old.shell("git commit -m 'Add pears'", "[main aaaaaaa] Add pears")
    old.shell("git commit -qm 'Add plums'")
    new = old.resumed_as("new")
    new.shell("git commit -q --amend -m 'Add ripe plums'")
    new.shell("git log --oneline", "ccccccc Add ripe plums\naaaaaaa Add pears")
    new.call("t2", "Agent", prompt="Plums")
    new.answer("t2", toolUseResult={"status": "async_launched", "agentId": "a1"})
    agent = new.subagent("a1")
    agent.say("Plums")
    agent.call("t3", "SubagentHandback", message="Four")
    agent.answer("t3", '{"success":true}')
    new.say(notification("a1", result="Four"))
    new.respond("m2", "Half \ud83d")
    new.say("Your response above was cut off", isMeta=True)
    new.add("ai-title", aiTitle="Fruit")
    results = [{"type": "result", "session_id": "new", "total_cost_usd": total} for total in (1, 3)]
    capture = [*as_capture([*new.records[-6:-2], Log("new").respond("only-here")]), *results]
    return {
        old.relative_path: jsonl(old.records[:3]) + b'\0\0{"type":"us' + jsonl(old.records[3:]),
        new.relative_path: jsonl(new.records).replace(b"}\n", b"}", 2),
        agent.relative_path: jsonl(agent.records),
        agent.relative_path.replace(".jsonl", ".meta.json"): b'{"agentType":"counter","toolUseId":"t2"}',
        "run.json": "".join(json.dumps(record, indent=2) + "\n" for record in capture).encode(),
    }


def _gateways():
    """One message id and one tool id for every call. A fork holds only the first, so it cannot show that itself."""
    logs = [Log(f"gateway-{number}", at=f"2026-06-0{number}T08:00:00") for number in (2, 3)]
    for number, log in enumerate(logs):
        log.say("Weigh")
        for size in (1000 + number, 2000 + number):
            log.respond("same", tool_block("call_0", command=f"weigh {size}"), input=size, requestId=None)
            log.answer("call_0", "x" * (size // 100))
    fork = logs[0].resumed_as("gateway-fork")
    del fork.records[3:]
    fork.wait(hours=1)
    fork.say("Enough")
    return [*logs, fork]


def _strangers():
    """Sessions that are each tied to `told` by one thing alone."""
    told, summary, child, answer, echo = (
        Log(name, at=f"2026-07-0{day}T08:00:00")
        for day, name in enumerate(("told", "summary", "child", "answer", "echo"), 1)
    )
    leaf = told.say("Tell")
    asked = told.call(LONG_ID)
    told.respond("m-told", output=1, stop=None)
    summary.add("summary", summary="A tale", leafUuid=leaf["uuid"])
    child.say("Go on", parentUuid=asked["uuid"])
    answer.answer(LONG_ID, "Late")
    echo.respond("m-told", output=50)
    return [told, summary, child, answer, echo]
