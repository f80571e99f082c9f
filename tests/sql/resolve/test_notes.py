from builders import Log


def test_compactions_retries_hooks_and_pull_requests_are_noted_and_a_copy_adds_none(home):
    log = Log()
    log.add("system", subtype="compact_boundary", compactMetadata={"trigger": "auto", "preTokens": 900})
    log.add("system", subtype="api_error", error={"status": 529}, retryInMs=499.6)
    log.attach("hook_blocking_error", hookEvent="PreToolUse", blockingError={"command": "guard"})
    log.add("system", subtype="stop_hook_summary", hookInfos=[{"command": "ring", "durationMs": 7}])
    fork = log.resumed_as("s2")
    fork.add("pr-link", prNumber=4, prUrl="https://example.com/4", prRepository="orchard")
    fork.respond("m1")
    home.sync(log, fork)
    assert home.rows("select session_id, trigger, before_tokens from compactions") == [("s1", "auto", 900)]
    assert home.rows("select session_id, is_retry, status, wait_ms from api_errors") == [("s1", True, 529, 500)]
    assert home.rows("select session_id, event, command, outcome, duration_ms from hook_events order by event") == [
        ("s1", "PreToolUse", "guard", "blocked", None),
        ("s1", "Stop", "ring", None, 7),
    ]
    assert home.rows("select session_id, pull_request from usage") == [("s2", "https://example.com/4")]
