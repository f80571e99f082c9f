import shutil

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
