import json

from builders import Log


def test_compactions_retries_hooks_and_pull_requests_are_noted_and_a_copy_adds_none(home):
    log = Log()
    log.add("system", subtype="compact_boundary", compactMetadata={"trigger": "auto", "preTokens": 900})
    log.add("system", subtype="api_error", error={"status": 529}, retryInMs=499.6)
    log.attach("hook_blocking_error", hookEvent="PreToolUse", blockingError={"command": "guard"})
    log.add("system", subtype="stop_hook_summary", hookInfos=[{"command": "ring", "durationMs": 7}])
    fork = log.resumed_as("s2")
    fork.add("pr-link", prNumber=4, prUrl="https://example.com/4", prRepository="orchard")
    home.sync(log, fork)
    notes = [
        (session, kind, {name: value for name, value in json.loads(detail).items() if value})
        for session, kind, detail in home.rows("select session_id, kind, detail from _notes order by position")
    ]
    assert notes == [
        ("s1", "compaction", {"trigger": "auto", "tokens_before": 900}),
        ("s1", "api_error", {"is_retry": True, "status": 529, "wait_ms": 500}),
        ("s1", "hook", {"event": "PreToolUse", "command": "guard", "outcome": "blocked"}),
        ("s1", "hook", {"event": "Stop", "name": "Stop", "command": "ring", "duration_ms": 7, "is_summary": True}),
        ("s2", "pull_request", {"number": 4, "url": "https://example.com/4", "repository": "orchard"}),
    ]
