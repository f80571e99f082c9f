"""Commands, rollbacks, forks and scripts, as today's Codex logs them."""

import json

from builders import jsonl
from rollouts import Rollout, captured_run, new_id, usage
from shortcuts import built_once

IDS = {name: new_id() for name in ("commands", "older", "rolled", "scripted", "parent", "fork", "grandchild")}


def turn(rollout, prompt, tokens=100):
    rollout.ask(prompt)
    rollout.answer("Done", tokens)
    rollout.event("task_complete", turn_id=rollout.turn_id)


def continuing(earlier, id, end=None, **meta):
    """Its history is in the earlier file, up to some record."""
    base = {"thread_id": earlier.id, "end_ordinal_exclusive": end or len(earlier.records)}
    rollout = Rollout(id, history_base=base, **meta)
    rollout.info = earlier.info
    return rollout


def commands():
    rollout = Rollout(IDS["commands"], cwd="\\\\?\\C:\\work\\app")
    turn(rollout, "# Files mentioned\n## My request:\nMend it")
    rollout.ask("# Context\n## My request for Codex:\nUse $pruning")
    rollout.inject("<skill>\n<name>pruning</name>\nCut here</skill>")
    rollout.answer("Done", 100)
    turn(rollout, "<heartbeat><instructions>Look again</instructions></heartbeat>")
    rollout.begin()
    rollout.record("resp-compact", usage(500))
    rollout.add("compacted", message="So far", compaction_response_id="resp-compact")
    rollout.event("task_complete", turn_id=rollout.turn_id)
    rollout.begin()
    rollout.event("entered_review_mode", user_facing_hint="current changes")
    rollout.event("user_message", message="The reviewer's own prompt")
    rollout.say("No findings")
    rollout.event("task_complete", turn_id=rollout.turn_id)
    return rollout


def scripted():
    rollout = Rollout(IDS["scripted"])
    rollout.ask("Go")
    rollout.item("custom_tool_call", call_id="c1", name="exec", input="await tools.web()")
    search = {"type": "Extension", "kind": "web.search", "id": "exec-1", "query": "pears"}
    declined = {"type": "CommandExecution", "id": "exec-2", "command": ["rm", "x"], "status": "declined"}
    for item in (search, declined):
        rollout.event("item_completed", item=item)
    rollout.item("custom_tool_call_output", call_id="c1", output="Script completed")
    rollout.count(usage(100))
    return rollout


@built_once
def recorded(home):
    older, rolled, parent = (Rollout(IDS[name]) for name in ("older", "rolled", "parent"))
    for prompt in ("Keep", "Regret", "Regret too"):
        turn(older, prompt)
    older.event("thread_rolled_back", num_turns=2)
    turn(older, "Instead")

    turn(rolled, "Keep")
    end = len(rolled.records)
    turn(rolled, "Regret")
    rest = continuing(rolled, rolled.id, end)
    turn(rest, "Instead")
    second_file = home.root / ".codex" / rest.relative_path.replace(".jsonl", f"_{new_id()}.jsonl")

    turn(parent, "Begin", 1000)
    fork = continuing(parent, IDS["fork"], forked_from_id=parent.id)
    turn(fork, "Try", 200)
    grandchild = continuing(fork, IDS["grandchild"], forked_from_id=fork.id)
    turn(grandchild, "Try again", 30)

    for rollout in (commands(), scripted(), older, rolled, parent, fork, grandchild):
        rollout.write(home.root / ".codex")
    second_file.write_bytes(jsonl(rest.records))
    (home.root / "ci").mkdir()
    (home.root / "ci/fork.jsonl").write_bytes(jsonl(captured_run(fork.id, fork.info["total_token_usage"])))
    (home.root / "ci/alone.jsonl").write_bytes(jsonl(captured_run("alone", usage(70))))
    home.run("sync", home.root / ".codex", home.root / "ci")
    return home


def turns(home, name, columns):
    return home.rows(f"select {columns} from turns where session_id = '{IDS[name]}' order by turn_number")


def test_each_command_and_heartbeat_is_a_turn_of_its_own(recorded):
    assert turns(recorded, "commands", "kind, title, calls") == [
        ("prompt", "Mend it", 1),
        ("prompt", "Use $pruning", 1),
        ("timer", "Look again", 1),
        ("slash_command", "/compact", 1),
        ("slash_command", "/review current changes", 0),
    ]
    assert "pruning" in recorded.column("select name from skills_and_commands")
    assert recorded.column("select project from sessions where project like '%app'") == ["C:\\work\\app"]


def test_both_kinds_of_rollback_undo_their_turns(recorded):
    assert turns(recorded, "older", "is_undone, calls") == [(False, 1), (True, 1), (True, 1), (False, 1)]
    assert turns(recorded, "rolled", "is_undone, calls") == [(False, 1), (True, 1), (False, 1)]


def test_a_scripts_search_is_billed_and_its_declined_command_names_who_refused(recorded):
    assert recorded.column("select sum(web_searches) from usage") == [1]
    assert recorded.rows("select target, denied_by from tool_calls where outcome = 'denied'") == [("rm x", "person")]


def test_a_forks_saved_output_leaves_out_its_parents_tokens_or_is_marked(recorded):
    assert recorded.rows("select session_id, input_tokens, may_include_parent from runs order by 1") == [
        (IDS["fork"], 200, False),
        ("alone", 70, True),
    ]


def test_a_fork_is_restored_with_every_rollout_that_it_goes_on_from(recorded):
    recorded.run("restore", recorded.root / "back", "--session", IDS["grandchild"])
    names = [path.stem[-36:] for path in sorted((recorded.root / "back").rglob("rollout-*"))]
    assert names == [IDS["parent"], IDS["fork"], IDS["grandchild"]]


def test_a_run_counts_once_beside_its_rollout_in_a_sync_and_in_a_team(home, monkeypatch):
    rollout = Rollout()
    rollout.ask("Go")
    rollout.call("c1", "exec_command", cmd="ls")
    rollout.output("c1", "a.py")
    rollout.count(usage(70))
    rollout.write(home.root / "second")
    other = Rollout()
    turn(other, "Other", 5)
    other.write(home.root / "first")
    (home.root / "ci").mkdir()
    listing = {"type": "command_execution", "command": "ls", "exit_code": 0}
    (home.root / "ci/run.jsonl").write_bytes(jsonl(captured_run(rollout.id, usage(70), listing)))

    home.run("sync", home.root / "ci", "--warehouse", home.root / "of-ci", "--export", "team/ci", "--label", "ci")
    monkeypatch.setenv("CODEX_HOME", f"{home.root / 'first'}, {home.root / 'second'}")
    (home.root / "second/sessions/run.jsonl").write_bytes((home.root / "ci/run.jsonl").read_bytes())
    summary = json.loads(home.run("sync", "--json", "--export", "team/ada", "--label", "ada").out)
    assert summary["tool_calls"] == 1
    totals = "select sum(input_tokens), (select count(*) from tool_calls) from usage"
    assert home.run("sql", totals, "--from", "team", "--format", "csv").out.split()[-1] == "75,1"
