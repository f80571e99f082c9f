from builders import Log

EVENTS = {
    "effort_changed": lambda log: {"effort": "high"},
    "speed_changed": lambda log: {"usage": {"speed": "fast"}},
    "microcompaction": lambda log: log.add("system", subtype="microcompact_boundary"),
    "tools_loaded": lambda log: log.answer("t1", [{"type": "tool_reference", "tool_name": "Monitor"}]),
    "resume": lambda log: log.say("<command-name>/exit</command-name>"),
    "interrupt": lambda log: log.say("[Request interrupted by user]"),
    "api_error": lambda log: log.add("system", subtype="api_error"),
    "editor_context": lambda log: log.say("<ide_opened_file>a.py</ide_opened_file>Explain"),
    "notification": lambda log: log.say("<task-notification></task-notification>"),
    "unknown": lambda log: log.say("Next"),
}


def test_a_miss_is_put_down_to_what_came_just_before_it_or_to_nothing(home):
    logs = []
    for cause, event in EVENTS.items():
        logs.append(log := Log(cause))
        log.respond(f"{cause}1", write=9000, effort="low")
        records = len(log.records)
        changed = event(log)
        settings = {"effort": "low"} | (changed if len(log.records) == records else {})
        for number in (2, 3):
            log.respond(f"{cause}{number}", write=9000, **settings)

    small = Log("minor")
    small.respond("minor1", write=9000)
    small.say("[Request interrupted by user]")
    small.respond("minor2", read=7001, write=2500)

    # A resume that gave each response the same time. Two calls cannot have bridged the 11 minutes between the prompts.
    copied, moment = Log("copied"), {"timestamp": "2026-06-01T12:00:00Z"}
    copied.say("Go")
    copied.respond("c1", write=9000, **moment)
    copied.respond("c2", read=9000, **moment)
    for number, minutes in ((3, 11), (4, 4)):
        copied.wait(minutes=minutes)
        copied.say("Next")
        copied.respond(f"c{number}", write=9000, **moment)
    copied.respond("c5", write=9000, timestamp="2026-06-01T12:01:00Z")
    home.store(*logs, small, copied)

    causes = dict(home.rows("select session_id, list(cause order by byte_offset) from cache_misses group by all"))
    expected = {cause: [cause, "unknown"] for cause in EVENTS}
    assert causes == expected | {"minor": ["minor"], "copied": ["expiry", "unknown", "resume"]}
    assert home.rows("from cache_miss_evidence where event in ('interrupt', 'none')") == [
        ("none", 13, 12, 0.923076923, 1),
        ("interrupt", 2, 1, 0.5, 0.541666667),
    ]
    assert home.column("select cause from cache_miss_causes where remedy is null") == []
