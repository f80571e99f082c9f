import pytest

from ccetl.formats.git.commands import plan_of
from ccetl.formats.git.output import git_notes

MADE = "[main 1a2b3c4] Add pears\n 1 file changed, 2 insertions(+)"
PRINTED, QUIET = [("1a2b3c4", "Add pears")], [(None, "Add pears")]
HERE_DOCUMENT = "<<'EOF'\nAdd pears\n\nIt's ripe (\"very\").\nEOF\n"


def commits_of(script, output="", outcome="ok", **shell):
    notes = git_notes(plan_of(script, "/w", **shell), outcome, output)
    return [detail for kind, detail in notes if kind == "commit" and detail["is_certain"]]


@pytest.mark.parametrize(
    ("script", "output", "expected"),
    [
        ("git add -A && git commit -m 'Add pears'", MADE, PRINTED),
        ("git commit -m 'Add pears'", "[main (root-commit) 1a2b3c4] Add pears", PRINTED),
        ("git commit -m x", "\x1b[33m[detached HEAD 1a2b3c4]\x1b[m Add pears\r\n", PRINTED),
        ("git commit -qam 'Add pears'", "", QUIET),
        ("git -c user.name=A commit --quiet --message='Add pears' -m More", "", QUIET),
        (f"git commit -q -F - {HERE_DOCUMENT}", "", QUIET),
        (f'git commit -q -m "$(cat {HERE_DOCUMENT})"', "", QUIET),
        (f"cat > /tmp/m {HERE_DOCUMENT}git commit -q -F /tmp/m", "", QUIET),
        ("M='Add pears'; git commit -m \"$M\" | tail -1", " 1 file changed", QUIET),
        ("bash -lc \"GIT_EDITOR=true timeout 9 git commit -qm 'Add pears'\"", "", QUIET),
        ("git commit -qm 'Add pears' && git rev-parse --short HEAD", "1a2b3c4", PRINTED),
        ("git commit -qm 'Add pears' && git push", "To host:a/b\n   9f9f9f9..1a2b3c4  main -> main", PRINTED),
        ("git commit -q -F unseen && git log --oneline -2", "1a2b3c4 (HEAD -> main) Add pears\n9f9f9f9 Old", PRINTED),
        ("git commit -qm First; git commit -m 'Add pears'", MADE, [(None, "First"), *PRINTED]),
        ("git cherry-pick 9f9f9f9", MADE, PRINTED),
        ('python -c \'run(["git", "commit"])\'', MADE, PRINTED),
        ("git commit -m 'Add pears'", f"lint....Passed{MADE}", PRINTED),
        ("git commit -m 'Add pears'", f"waiting\r\x1b[2K\x1b[?25h{MADE}", PRINTED),
        ("git commit -m 'Add pears' | sed 's/^/  /'", "  [main 1a2b3c4] Add pears", PRINTED),
        ("git commit -qm 'Add pears'; git show", "+see [main 9f9f9f9] Old", QUIET),
        ("git commit -qm 'Add pears' && git status", "nothing to commit, working tree clean", QUIET),
        ("git commit -qm 'Add pears' || git commit -nqm 'Add pears'", "", QUIET),
        ("git commit -q -F unseen && git log --oneline main..HEAD", "1a2b3c4 Add pears", PRINTED),
        ("git log --oneline -1; git commit -qF unseen; git log --oneline -1", "9f9f9f9 Old", [(None, None)]),
        ("export M='Add pears'; flock lock git commit -qm \"$M\"", "", QUIET),
        (f'cat > m {HERE_DOCUMENT}git commit -qm "$(cat m)"', "", QUIET),
        (f"cat > m {HERE_DOCUMENT}git commit -qF - < m", "", QUIET),
        ("git commit -m 'Add pears' 2>&1 | tail -3", "lint: 2 problems", []),
        ("git commit -qm 'Add pears' | head", "ruff.....Failed\n- hook id: ruff", []),
        ("git commit -qm 'Add pears'; git status", "nothing to commit\nnothing to commit", []),
        ("git commit --dry-run -qm 'Add pears'", "", []),
        ("git commit -qm 'Add pears'; true", "nothing to commit, working tree clean", []),
        ("git commit -m 'Add pears' || echo sorry", "sorry", []),
        ("echo \"git commit -qm 'Add pears'\"  # git commit -qm x", "", []),
        ("cat > notes.md <<EOF\ngit commit -qm 'Add pears'\nEOF", "", []),
        ("grep -A2 'git commit' old.log", MADE, []),
        ("git log --grep commit; git commit-tree -q x", "1a2b3c4 Add pears", []),
    ],
)
def test_a_commit_is_known_by_its_command_and_its_output(script, output, expected):
    assert [(commit["sha"], commit["subject"]) for commit in commits_of(script, output)] == expected


def test_a_call_that_failed_made_only_the_commits_that_it_shows():
    script = "git commit -qm 'Add pears' && git push"
    assert commits_of(script, "husky - pre-commit script failed", "error") == []
    assert commits_of(script, MADE, "denied") == []
    assert len(commits_of(script, "error: failed to push some refs", "error")) == 1
    assert len(commits_of("git commit -m 'Add pears' && make", MADE, "error")) == 1


def test_the_folder_follows_cd_and_the_option_for_it():
    script = "cd app && git commit -qm A; git -C ../lib commit -qm B; cd $UNSEEN; git commit -qm C"
    assert [commit["folder"] for commit in commits_of(script)] == ["/w/app", "/w/lib", None]
    script = "cd app; (cd a && git commit -qm A); (git commit -qm B); git commit -qm C"
    assert [commit["folder"] for commit in commits_of(script)] == ["/w/app/a", "/w/app", "/w/app"]


@pytest.mark.parametrize(
    "commit",
    [
        'git commit -q -m "Pick `"Ann\'s`" pears`n`nRipe"',
        "git commit -q `\n -m 'Pick \"Ann''s\" pears'",
        "$text = @'\nPick \"Ann's\" pears\n'@\ngit commit -q -m $text",
        "@'\nPick \"Ann's\" pears\n'@ | git commit -q -F -",
    ],
)
def test_powershell_has_quoting_of_its_own(commit):
    (made,) = commits_of(f'cd "C:\\w\\"; cd app\\lib; {commit}', is_powershell=True)
    assert (made["subject"], made["folder"]) == ('Pick "Ann\'s" pears', "C:\\w\\app\\lib")


@pytest.mark.parametrize("piece", ["$(", '"', "'", "<<A\n", "\\", "`", "${", "A=$A$A;", "bash -c git\\ "])
def test_a_script_that_never_closes_what_it_opens_is_read_to_its_end(piece):
    assert len(commits_of("A=a; git commit -qm 'Add pears'\n" + piece * 5000)) == 1
