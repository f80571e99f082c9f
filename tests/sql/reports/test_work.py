"""Where the time went, and what got in the way."""

import pytest

from builders import Log, thinking_block, tool_block
from ccetl.model.query.scope import Scope
from rollouts import Rollout, usage
from shortcuts import built_once

DECLINED = "The user doesn't want to proceed with this tool use."


def after(log, seconds):
    """The next record comes so many seconds after the last."""
    log.wait(seconds=seconds - 1)
    return log


def parallel_tools_and_a_question():
    log = Log("parallel")
    log.say("Go")
    after(log, 2).respond("m1", thinking_block("Hm"))
    after(log, 3).respond("m1", tool_block("a"), tool_block("b"))
    after(log, 30).answer("a")
    after(log, 10).answer("b")
    after(log, 4).respond("m2", tool_block("ask", "AskUserQuestion"), tool_block("queued"))
    after(log, 60).answer("ask")
    after(log, 2).answer("queued")
    after(log, 1).respond("m3", thinking_block("Hm"))
    after(log, 6).respond("m3", "Done")
    after(log, 100).say("On")
    after(log, 5).respond("m4")
    after(log, 3600).say("Back")
    return [log]


def waits_for_permission():
    log = Log("waits")
    log.say("Go")
    log.call("fetch", "WebFetch", url="https://user@docs.example/a")
    after(log, 50).answer("fetch", toolUseResult={"durationMs": 2000})
    log.call("slow")
    after(log, 23).add("progress", data={"type": "bash_progress", "elapsedTimeSeconds": 3}, parentToolUseID="slow")
    after(log, 4).answer("slow")
    log.call("refused")
    after(log, 9).answer("refused", DECLINED, is_error=True)
    return [log]


def a_subagent_and_the_advisor():
    log = Log("agents")
    agent = log.subagent("a1", toolUseId="spawn")
    log.say("Go")
    log.call("spawn", "Agent", prompt="Look")
    agent.say("Look")
    after(agent, 7).respond("m-agent", tool_block("s1", "advisor") | {"type": "server_tool_use"})
    advice = {"type": "advisor_tool_result", "tool_use_id": "s1", "content": {"text": "Look again"}}
    after(agent, 20).respond("m-agent", advice, "Seen")
    log.answer("spawn", "Seen")
    return [log, agent]


def code_that_the_api_ran():
    log = Log("hosted")
    result = {"type": "bash_code_execution_tool_result", "tool_use_id": "s2", "content": {"return_code": 1}}
    log.respond("m-code", tool_block("s2", "bash_code_execution") | {"type": "server_tool_use"}, result)
    return [log]


def no_one_is_awaited():
    log = Log("busy")
    log.say("Go")
    after(log, 100).attach("queued_command", commandMode="prompt", prompt="And this")
    after(log, 20).respond("b1")
    after(log, 200).say("Stop hook feedback: the tests fail", isMeta=True)
    after(log, 10).respond("b2")
    after(log, 7).say("<local-command-caveat>", isMeta=True)
    log.say("<command-name>/cost</command-name>")
    return [log]


def refusals_and_failures():
    log = Log("friction")
    hook = {"toolDenialKind": "permission-rule", "permissionDecision": {"decision": "reject", "source": "hook"}}
    answers = [
        ("Bash", "git push origin a", DECLINED, {}),
        ("Bash", "cd app && git -C . push | tail", "No", {"toolDenialKind": "user-rejected"}),
        ("Bash", "git push", "Permission to use Bash with command git push has been denied.", {}),
        ("Bash", "rm build && npm run clean", "No", {"toolDenialKind": "automode-blocked"}),
        ("Read", "/app/.env", "Not that one", hook),
        ("Write", "/a.py", "Claude requested permissions to write", {"toolDenialKind": "user-rejected"}),
        ("WebFetch", "https://me@docs.example/a", "No", {"toolDenialKind": "unheard-of"}),
        ("ExitPlanMode", "", DECLINED, {}),
        ("AskUserQuestion", "", DECLINED, {}),
        ("Bash", "a", "Exit code 1\nTraceback (most recent call last):\nKeyError: 1\n\nValueError: no pears", {}),
        ("Bash", "b", "Exit code 1\nThese paths are ignored:\ndocs\nhint: Use -f to add them.", {}),
        ("Bash", "kubectl --context prod delete pod", DECLINED, {}),
        ("Bash", "p", "Exit code 1\na::denied PASSED\n  ✓ is not found (3 ms)\nFAILED a::sum\n1 failed, 1 passed", {}),
        ("Bash", "c", "Exit code 144", {}),
        ("Bash", "d", "<tool_use_error>Sibling tool call errored</tool_use_error>", {}),
        ("Bash", "e", "<tool_use_error>Cancelled: parallel tool call Bash(a) errored</tool_use_error>", {}),
    ]
    for number, (tool, target, text, fields) in enumerate(answers):
        log.call(f"f{number}", tool, command=target)
        log.answer(f"f{number}", text, is_error=True, **fields)
    return [log]


@built_once
def worked(home):
    home.store(
        *parallel_tools_and_a_question(),
        *waits_for_permission(),
        *a_subagent_and_the_advisor(),
        *code_that_the_api_ran(),
        *no_one_is_awaited(),
        *refusals_and_failures(),
    )


@pytest.mark.parametrize(
    ("session", "model", "tools", "person"),
    [("parallel", 21, 42, 160), ("waits", 3, 9, 77), ("agents", 8, 22, 0), ("busy", 130, 200, 8)],
)
def test_active_time_is_split_and_counts_once(worked, session, model, tools, person):
    split, scope = {"model": model * 1000, "tools": tools * 1000, "person": person * 1000}, Scope(session=session)
    assert dict(worked.rows("select activity, duration_ms from time_by_activity", scope)) == split
    for view in ("sessions", "turns"):
        sums = f"select sum(model_ms), sum(tools_ms), sum(person_ms), sum(active_ms) from {view}"
        assert worked.rows(sums, scope) == [(*split.values(), sum(split.values()))]


def test_a_duration_is_the_tools_own_where_the_client_timed_it(worked):
    timed = "select tool_use_id, duration_ms, wait_ms from tool_calls order by ts"
    assert worked.rows(timed, Scope(session="waits")) == [
        ("fetch", 2000, 48_000),
        ("slow", 7000, 20_000),
        ("refused", 9000, None),
    ]


def test_a_tool_that_the_api_runs_is_a_tool_call_and_no_round_trip(worked):
    hosted = "select tool_name, outcome, result_chars from tool_calls where tool_action = 'hosted' order by 1"
    assert worked.rows(hosted) == [("advisor", "ok", len("Look again")), ("bash_code_execution", "error", 0)]
    assert worked.rows("select status, report from subagents") == [("finished", "Seen")]


def test_denials_say_who_refused_what_and_errors_what_went_wrong(worked):
    scope = Scope(session="friction")
    assert worked.rows("select tool_name, action, denied_by, denials from denials", scope) == [
        ("Bash", "git push", "person", 2),
        ("Bash", "git push", "rule", 1),
        ("Bash", "kubectl delete", "person", 1),
        ("Bash", "rm, npm run clean", "classifier", 1),
        ("Read", ".env", "hook", 1),
        ("WebFetch", "docs.example", None, 1),
        ("Write", "a.py", "rule", 1),
    ]
    assert worked.column("select error from tool_errors", scope) == [
        "Exit code 144",
        "FAILED a::sum",
        "These paths are ignored:",
        "ValueError: no pears",
    ]


def test_explain_shows_a_sessions_split(worked):
    assert ["waiting", "for", "you", "2m", "40s", "72%"] in map(
        str.split, worked.run("explain", "parallel").out.split("\n")
    )


def test_codex_times_its_tools_and_says_who_refused(home):
    log = Rollout()
    log.ask("Go")
    outputs = {
        "Wall time: 2.5 seconds\nProcess exited with code 0\nOutput:\n": (None, 2500),
        "exec command rejected by user": ("person", None),
        "patch rejected: outside the project; rejected by user approval settings": ("rule", None),
        "Command blocked by PreToolUse hook: no": ("hook", None),
        "Timed by its own event": (None, 1002),
    }
    for number, output in enumerate(outputs):
        log.call(f"c{number}", "exec_command", cmd="ls")
        log.count(usage(100 + number))
        if output.startswith("Timed"):
            log.event("exec_command_end", call_id=f"c{number}", duration={"secs": 1, "nanos": 2_000_000})
        log.output(f"c{number}", output)
    home.run("sync", log.write(home.root / ".codex"))
    told = "select denied_by, case when wait_ms is not null then duration_ms end from tool_calls order by ts"
    assert home.rows(told) == list(outputs.values())
