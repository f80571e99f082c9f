import json

from builders import Log, as_capture, jsonl, token_counts


def system(session, subtype, **fields):
    return {"type": "system", "subtype": subtype, "session_id": session, **fields}


def result(session, total, **fields):
    ids = {"session_id": session, "uuid": f"{session}-{total}"}
    return {"type": "result", **ids, "total_cost_usd": total, "usage": token_counts(output=77), **fields}


def old_run(session):
    """A transcript with an inline subagent, and its capture, which has no times."""
    log = Log(session)
    log.say("Count")
    log.call(f"{session}-t1", "Task", prompt="Pears")
    log.say("Pears", isSidechain=True, parentUuid=None)
    log.respond(f"{session}-m1", "Three", isSidechain=True)
    log.answer(f"{session}-t1", "Three")
    log.respond(f"{session}-m2")
    return log, [
        system(session, "init", cwd=log.cwd, claude_code_version="2.0.9"),
        *as_capture(log.records[1:2]),
        *as_capture(log.records[2:4], f"{session}-t1"),
        *as_capture(log.records[4:]),
        result(session, 0.5),
    ]


def test_every_form_of_capture_loads_alike(home):
    forms = {
        "array": lambda records: json.dumps(records).encode(),
        "pretty": lambda records: "".join(json.dumps(record, indent=2) + "\n" for record in records).encode(),
        "pretty-array": lambda records: json.dumps(records, indent="\t").replace("\n", "\r\n").encode(),
        "stream": jsonl,
        "warned": lambda records: b"Warning: no stdin\n" + jsonl(records[:2]) + b"[retrying]\n" + jsonl(records[2:]),
    }
    for name, save in forms.items():
        (home.projects / f"{name}.json").write_bytes(save(old_run(name)[1]))
    (home.projects / "result.json").write_text(json.dumps(result("result", 0.5)))
    home.store()
    assert home.rows("""
        select session_id, project, version, ts, count(*), list(distinct agent_id) filter (where agent_id is not null),
            bool_or(output_is_final), sum(cost_usd)
        from usage group by all order by 1""") == [
        (name, "/work/orchard", "2.0.9", None, 3, [f"{name}-t1"], False, 0.000072) for name in forms
    ]
    runs = home.rows("select session_id, output_tokens, cost_usd from runs order by 1")
    assert runs == [(name, 77, 0.5) for name in sorted([*forms, "result"])]


def test_a_run_with_both_capture_and_transcript_counts_once_and_the_transcript_wins(home):
    log, capture = old_run("s1")
    (home.projects / "run.jsonl").write_bytes(jsonl(capture))
    home.store()
    home.store(log)
    assert home.rows("select count(*), count(ts), sum(output_tokens), bool_and(output_is_final) from usage") == [
        (3, 3, 30, True)
    ]
    assert home.rows("select (select count(*) from messages), (select count(*) from content_blocks)") == [(6, 6)]
    assert home.rows("select calls, report, delivery from subagents") == [(1, "Three", "delivered")]


def test_each_result_has_its_own_share_of_the_running_total(home):
    since_last = {"model_usage_since_last_result": {"one": {"costUSD": 0.25}, "other": {"costUSD": 0.5}}}
    records = [result("s1", 1), result("s1", 3, is_error=True, duration_ms=40), result("cleared", 4)]
    (home.projects / "a-partial-copy.jsonl").write_bytes(jsonl(records[:1]))
    (home.projects / "run.jsonl").write_bytes(jsonl([*records, result("cleared", 0.5)]))
    (home.projects / "resumed.jsonl").write_bytes(jsonl([result("s1", 3.75, **since_last)]))
    home.store()
    assert home.rows("select running_cost_usd, cost_usd, is_error, duration_ms from runs order by 1") == [
        (0.5, 0.5, False, None),
        (1, 1, False, None),
        (3, 2, True, 40),
        (3.75, 0.75, False, None),
        (4, 4, False, None),
    ]


def test_a_result_with_no_total_does_not_restart_the_running_total(home):
    (home.projects / "run.jsonl").write_bytes(jsonl([result("s1", 1), result("s1", None), result("s1", 3)]))
    home.store()
    assert home.rows("select cost_usd from runs order by byte_offset") == [(1,), (None,), (2,)]


def test_an_announced_report_goes_to_the_thread_that_went_on_after_it(home):
    log = Log()

    def spawned(name, under=None):
        call = as_capture([log.call(name, "Agent", prompt=name)], under)
        ids = {"task_id": f"a-{name}", "tool_use_id": name}
        return [*call, system("s1", "task_started", task_type="local_agent", is_backgrounded=True, **ids)]

    def announced(name):
        report = {"status": "completed", "summary": f"By {name}", "summary_is_report": True}
        return [system("s1", "task_notification", task_id=f"a-{name}", tool_use_id=name, **report)]

    records = [*spawned("lead"), *spawned("early", "lead"), *spawned("late", "lead"), *spawned("last")]
    records += as_capture([log.call("h1", "SubagentHandback", message="By early")], "early")
    records += as_capture([log.answer("h1", '{"success":true}')], "early")
    records += [*announced("early"), *as_capture([log.respond("m1", "By lead")], "lead"), *announced("lead")]
    records += [*announced("late"), *as_capture([log.respond("m2")]), *announced("last")]
    (home.projects / "run.jsonl").write_bytes(jsonl(records))
    (home.projects / "the-resume.jsonl").write_bytes(jsonl(as_capture([log.respond("m3")])))
    home.sync()
    assert home.rows("select agent_id, report, delivery, delivered_to from subagents order by 1") == [
        ("a-early", "By early", "delivered", "a-lead"),
        ("a-last", "By last", "undelivered", None),
        ("a-late", "By late", "misdelivered", "main"),
        ("a-lead", "By lead", "delivered", "main"),
    ]
    story = home.column("select event from subagent_timeline where agent_id = 'a-early'")
    assert story == ["spawned", "hand_back_accepted", "announced"]


def test_a_capture_in_utf16_is_named_with_the_cure_and_the_others_load(home):
    (home.projects / "wide.jsonl").write_bytes(jsonl(old_run("wide")[1]).decode().encode("utf-16"))
    home.write(old_run("s1")[0])
    message = " ".join(home.run("sync", code=1).err.split())
    assert all(word in message for word in ("wide.jsonl", "UTF-16", "iconv"))
    assert home.column("select distinct session_id from events") == ["s1"]
