"""Rules that decide little, each on the smallest log that shows it."""

from builders import Log, jsonl, token_counts, tool_block
from examples import Examples

examples = Examples()


@examples.add
def searches(log):
    searched = {"server_tool_use": {"web_search_requests": 2}}
    advised = searched | {"iterations": [{"type": "advisor_message"} | token_counts()]}
    log.respond("searching", "Looking", usage=searched)
    log.respond("searching", tool_block("web", "WebSearch", query="pears"), usage=advised)
    log.answer("web", toolUseResult={"searchCount": 5})


def test_a_search_counts_once_though_lines_repeat_it_and_an_advisor_shares_the_response(searches):
    assert searches.rows("select call_type, web_searches from usage order by 1") == [("advisor", 0), ("response", 7)]


@examples.add
def aside(log):
    log.respond("replayed", input=100)
    log.say("By the way")
    log.respond("replayed", input=101, requestId="another")


def test_other_prompt_counts_split_no_call_that_has_a_request_id(aside):
    assert aside.column("select input_tokens from usage") == [101]


@examples.add
def retried(log):
    log.say("Go")
    log.call("refused", "Agent", prompt="Look")
    log.answer("refused", "The user doesn't want to proceed.", is_error=True)
    log.say("Now you may")
    log.call("allowed", "Agent", prompt="Look")
    agent = log.subagent("retried-agent")
    agent.say("Look")
    log.say("Meanwhile")
    return [agent]


def test_a_running_agent_belongs_to_the_call_that_was_let_start(retried):
    assert retried.rows("select tool_use_id, title from subagents join turns using (turn_id)") == [
        ("allowed", "Now you may")
    ]


def test_positions_put_a_subagent_after_its_main_thread(retried):
    assert retried.column("select agent_id from messages order by position") == [*[None] * 6, "retried-agent"]


@examples.add
def quick_teammate(log):
    log.call("recruit", "Agent", prompt="Task", name="scout")
    mate = log.subagent("quick-mate", agentType="scout")
    mate.respond("before-the-receipt")
    log.answer("recruit", "Spawned", toolUseResult={"status": "teammate_spawned", "name": "scout", "team_name": "crew"})
    return [mate]


def test_a_teammate_can_begin_before_its_receipt_is_logged(quick_teammate):
    assert quick_teammate.rows("select agent_id, tool_use_id from subagents") == [("quick-mate", "recruit")]


@examples.add
def shell_turn(log):
    log.respond("no-model", "API Error", model="<synthetic>")
    log.say("<bash-input>ls</bash-input>")
    log.call("publish", command="git push && gh pr create")
    log.answer("publish", toolUseResult={"gitOperation": {"push": {"branch": "b"}, "pr": {"number": 1}}})
    log.add("system", subtype="compact_boundary")
    log.respond("after-compaction")


def test_a_shell_command_starts_a_turn_and_the_clients_own_message_none(shell_turn):
    assert shell_turn.rows("select turn_number, kind from turns") == [(1, "shell_command")]


def test_a_pull_request_is_no_push(shell_turn):
    assert shell_turn.rows("select commits, pushes from sessions") == [(0, 1)]


def test_a_result_that_is_compacted_at_once_is_carried_by_no_call(shell_turn):
    assert shell_turn.rows("from carried_results") == []


def test_what_takes_two_files_or_two_loads_to_show(home):
    first, second = Log("s1"), Log("s2", at="2026-06-02T10:00:00")
    first.respond("gateway", input=100, requestId=None)
    second.respond("gateway", input=200, requestId=None)
    for project in ("here", "copied"):
        saved = home.projects / f"-{project}/s1/tool-results/out.txt"
        saved.parent.mkdir(parents=True)
        saved.write_text("Saved")
    second.respond("no-model", model="<synthetic>")
    assert home.sync(first, second).responses == 2
    first.cwd, path = "/work/elsewhere", home.projects / first.relative_path
    first.say("Moved")
    path.write_bytes(jsonl(first.records))
    home.store()
    assert home.column("select input_tokens from usage order by 1") == [100, 200]
    assert home.column("select project from sessions") == ["/work/orchard"] * 2
    assert home.column("select text from session_texts") == ["Saved"]
