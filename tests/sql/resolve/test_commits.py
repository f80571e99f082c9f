import json
import runpy
import shutil
from pathlib import Path

import duckdb

from builders import Log
from exports import files_holding
from rollouts import Rollout, usage
from shortcuts import built_once


@built_once
def committed(home):
    """Every Claude Code call has one input token."""
    log = Log(cwd="/work/orchard")
    log.say("Go")
    helper = log.subagent("a1")
    helper.say("Look")
    helper.respond("looked")
    log.shell("git commit -m 'Add pears'", "[main aaaaaaa] Add pears")
    log.shell("git commit -m 'Add plums'", "[main bbbbbbb] Add plums")
    log.shell("git commit -q --amend --no-edit")
    log.shell("git commit -m Fails", "pre-commit hook failed", is_error=True)
    log.shell("git commit -qm Tidy")
    log.shell("git commit -qm Tidy")
    log.shell("git log --oneline", "eeeeeee Tidy\nddddddd Tidy\nccccccc Add plums")
    log.shell("git commit -qm Unlisted")
    log.add("pr-link", prNumber=7, prUrl="https://github.com/acme/orchard/pull/7", prRepository="acme/orchard")
    fork = log.resumed_as("s2")
    fork.respond("after")

    rollout = Rollout(cwd="/other/orchard", day="2026-06-02")
    rollout.ask("Go")
    rollout.call("c1", "exec_command", cmd="git commit -am 'Add figs'")
    rollout.output("c1", "Process exited with code 0\nOutput:\n[figs fffffff] Add figs")
    rollout.count(usage(100))
    rollout.answer("Done", 100)
    rollout.write(home.root / ".codex")
    namesake = Log("s3", cwd="/third/orchard")
    namesake.respond("namesake")
    for each in (log, helper, fork, namesake):
        home.write(each)
    home.run("sync")
    return home


def test_each_call_counts_for_the_next_commit_of_its_session(committed):
    assert committed.rows("select sha, subject, action, branch, calls from commits order by ts") == [
        ("aaaaaaa", "Add pears", "committed", "main", 2),
        ("ccccccc", "Add plums", "amended", "main", 2),
        ("ddddddd", "Tidy", "committed", "main", 2),
        ("eeeeeee", "Tidy", "committed", "main", 1),
        (None, "Unlisted", "committed", "main", 2),
        ("fffffff", "Add figs", "committed", "figs", 1),
    ]
    assert committed.rows("select outcome, commits, calls from cost_by_outcome") == [
        ("committed", 6, 10),
        ("no_commit_seen", 0, 3),
    ]
    assert committed.rows("""select
        (select sum(commits) from sessions),
        (select count(distinct commit_id) from git_operations),
        (select sum(commits) from cost_by_pull_request where pull_request is not null),
        (select sum(cost_usd) from commits) - (select sum(cost_usd) from usage where commit_id is not null)
    """) == [(6, 6, 5, 0)]


def test_a_hash_is_found_in_any_later_output_and_an_amend_finds_its_commit_on_any_thread(home):
    log = Log()
    log.say("Go")
    log.shell("(git commit -m Grouped && git push) | tail -1", "Done")
    log.shell("git log --oneline -1", "aaaaaaa Grouped")
    log.shell('git commit -qm Labelled && echo "now at $(git log --oneline -1)"', "now at bbbbbbb Labelled")
    log.shell("git commit -m Slow", "Command running in background with ID: b1")
    log.shell("tail /tmp/tasks/b1.output", "[main ccccccc] Slow")
    helper = log.subagent("a1")
    helper.say("Help")
    helper.shell("git commit -qm Helped")
    log.shell("git commit -q --amend --no-edit && git log --oneline -1", "ddddddd Helped")
    log.shell("git switch a && git commit -m One", "[a 1111111] One")
    log.shell("git switch b && git commit -m Two", "[b 2222222] Two")
    log.shell("git switch a && git commit --amend -m First", "[a eeeeeee] First")
    log.shell("git -C /work/other commit -q --amend -m Elsewhere")
    for each in (log, helper):
        home.write(each)
    rollout = Rollout(day="2026-06-02")
    rollout.ask("Go")
    for name, has_item in (("Scripted", False), ("Itemised", True)):
        command, printed = f'git commit -m "{name}"', f"[main {int(has_item)}ffffff] {name}\n"
        script = f"text(await tools.exec_command({{cmd: {json.dumps(command)}}}))"
        rollout.item("custom_tool_call", call_id=name, name="exec", input=script)
        if has_item:
            item = {"type": "CommandExecution", "id": "exec-1", "command": ["bash", "-lc", command]}
            rollout.event("item_completed", item=item | {"aggregated_output": printed, "exit_code": 0})
        rollout.item("custom_tool_call_output", call_id=name, output=json.dumps({"exit_code": 0, "output": printed}))
        rollout.count(usage(100))
    rollout.write(home.root / ".codex")
    home.run("sync")
    assert home.rows("select sha, subject, calls from commits order by ts") == [
        ("aaaaaaa", "Grouped", 1),
        ("bbbbbbb", "Labelled", 2),
        ("ccccccc", "Slow", 1),
        ("ddddddd", "Helped", 3),
        ("2222222", "Two", 1),
        ("eeeeeee", "First", 2),
        (None, "Elsewhere", 1),
        ("0ffffff", "Scripted", 1),
        ("1ffffff", "Itemised", 1),
    ]


def test_an_export_has_commits_without_their_subjects_and_a_team_counts_each_once(committed):
    team = committed.root / "team"
    committed.run("export", team / "ada", "--label", "ada")
    committed.run("export", team / "bob", "--label", "bob")
    assert files_holding(team, "Add pears") == []
    joined = "select count(distinct commit_id), count(*) from usage inner join commits using (commit_id)"
    assert committed.run("sql", joined, "--from", team, "--format", "csv").out.split()[-1] == "6,10"

    shutil.rmtree(team / "bob")
    apart = f"select count(distinct repository), count(distinct repository_id) from '{team}/ada/usage/*/*.parquet'"
    assert duckdb.sql(apart).fetchall() == [(2, 3)]
    assert "group and join by repository_id" in (team / "ada/_data_dictionary.md").read_text("utf-8")


def test_the_superset_dashboard_keeps_folders_of_one_name_apart(committed, monkeypatch):
    bi, database = Path(__file__).parents[3] / "bi", committed.root / "bi.duckdb"
    committed.run("export", committed.root / "for-bi/ada", "--label", "ada")
    monkeypatch.syspath_prepend(bi)
    runpy.run_path(str(bi / "start.py"))["write_database"](database, committed.root / "for-bi")
    with duckdb.connect(database) as connection:
        by_repository = "select count(*) from {} group by repository order by 1"
        assert connection.execute(by_repository.format("usage")).fetchall() == [(1,), (2,), (10,)]
        assert connection.execute(by_repository.format("tool_calls")).fetchall() == [(1,), (8,)]
