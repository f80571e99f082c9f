import json
import shutil
from pathlib import Path

import pytest

from builders import Log, tool_block
from ccetl import Warehouse
from clones import Clone, numbered, time_of
from exports import stamps
from keys import invent

HOUR = 3600
KEY = invent()["Anthropic"][1]


class Session:
    """Each of its calls costs a dollar."""

    def __init__(self, name, clone, day):
        self.log, self.clone = Log(name, cwd=str(clone.folder), at=f"2026-06-{day:02}T10:00:00"), clone
        self.log.say("Go")

    @property
    def now(self):
        return time_of(self.log.records[-1])

    def write(self, path, text):
        name, full_path = f"{self.log.session}-{len(self.log.records)}", f"{self.log.cwd}/{path}"
        self.log.respond(f"m-{name}", tool_block(name, "Write", file_path=full_path), input=0, output=50_000)
        self.log.answer(
            name, toolUseResult={"type": "create", "filePath": full_path, "content": text, "structuredPatch": []}
        )

    def commit(self, branch, subject, files, *, is_quiet=False, is_in_clone=True, **place):
        for path, text in files.items():
            self.write(path, text)
        self.made_at = self.now + 1
        sha = self.clone.commit(branch, subject, self.made_at, files, **place) if is_in_clone else f"abc{self.now}"
        command, output = (
            f"git commit {'-q' * is_quiet} -m '{subject}'",
            "" if is_quiet else f"[x {sha[:13]}] {subject}",
        )
        self._run(command, output)
        self.log.wait(minutes=10)
        return sha

    def _run(self, command, printed):
        name = f"{self.log.session}-{len(self.log.records)}"
        self.log.respond(f"m-{name}", tool_block(name, command=command), input=0, output=50_000)
        self.log.answer(name, printed)


def worked_in(clone):
    """One session for each thing that can become of a commit. Returns the logs, and the hashes that git has now."""
    sessions = [Session(f"s{day}", clone, day) for day in range(1, 10)]
    direct, rebased, squashed, merged, by_hand, branch, folded, dropped, research = sessions
    base, now = clone.commit("main", "Start", direct.now - HOUR, {"notes.txt": numbered("note", 2)}), {}

    now["direct"] = direct.commit("main", "Add pears", {"pears.py": numbered("pear", 10)}, is_quiet=True)
    moved = {"pears.py": None, "fruit/pears.py": numbered("pear", 7) + "a later line\n"}
    clone.commit("main", "Move pears", direct.now + HOUR, moved)

    plums = {"plums.py": numbered("plum", 4)}
    rebased.commit(None, "Add plums", plums, after=base)
    now["rebased"] = clone.commit("main", "Add plums, reworded", rebased.now + HOUR, plums, authored_at=rebased.made_at)

    figs, dates = {"figs.py": numbered("fig", 3)}, {"dates.py": numbered("date", 2)}
    squashed.commit(None, "wip", figs, is_in_clone=False)
    squashed.commit(None, "more", dates, is_in_clone=False)
    now["squashed"] = clone.commit("main", "Dry the fruit (#12)", squashed.now + 30 * HOUR, figs | dates)

    limes = {"limes.py": numbered("lime", 5)}
    now["merged"] = merged.commit("limes", "Add limes (#99)", limes, after=base)
    title = "Merge pull request #13 from ada/limes"
    pulled = clone.commit(None, title, merged.now + HOUR, limes, after=base, merging=now["merged"])
    clone.commit("main", "Merge branch 'main' of origin", merged.now + 9 * HOUR, limes, merging=pulled)

    by_hand.write("kiwis.py", numbered("kiwi", 6))
    clone.commit("main", "Somebody's other work", by_hand.now + 30, {"other.py": numbered("other", 6)})
    now["by_hand"] = clone.commit("main", f"Use {KEY}", by_hand.now + 60, {"kiwis.py": numbered("kiwi", 6)})
    by_hand.log.wait(minutes=5)
    by_hand.write("never.py", numbered("never", 3))

    now["branch"] = branch.commit("melons", "Add melons", {"melons.py": numbered("melon", 8)}, after=base)

    nuts, seeds = {"nuts.py": numbered("nut", 2)}, {"seeds.py": numbered("seed", 2)}
    folded.commit(None, "First try", nuts, is_in_clone=False)
    now["folded"] = folded.commit("nuts", "Add nuts and seeds", seeds | nuts, after=base)

    # Somebody else later adds the few lines that it put into a known file, which does not make it merged.
    notes = {"notes.txt": numbered("note", 4)}
    now["dropped"] = dropped.commit(None, "Try lemons", {"lemons.py": numbered("lemon", 20)} | notes, is_in_clone=False)
    clone.commit("main", "Add notes", dropped.now + 30 * HOUR, notes)

    research.log.respond("thinking", input=0, output=50_000)
    return [session.log for session in sessions], now


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    clone = Clone(tmp_path_factory.mktemp("work").resolve() / "orchard")
    return clone.folder, *worked_in(clone)


@pytest.fixture
def moved(work):
    folder = work[0]
    away = folder.rename(folder.with_name("away"))
    yield away
    away.rename(folder)


def shipped(home, *flags):
    return json.loads(home.run("shipped", "--format", "json", *flags).out)


def test_each_commit_is_followed_to_what_git_has_now(home, work):
    _, logs, now = work
    home.start_with(*logs)
    found = shipped(home)
    facts = ("status", "cost_usd", "lines_added", "lines_kept", "pull_request", "is_by_hand")
    assert {row["sha"]: tuple(row[name] for name in facts) for row in found["commits"]} == {
        now["direct"]: ("merged", 2, 10, 7, None, False),
        now["rebased"]: ("merged", 2, 4, 4, None, False),
        now["squashed"]: ("merged", 4, 5, 5, 12, False),
        now["merged"]: ("merged", 2, 5, 5, 13, False),
        now["by_hand"]: ("merged", 1, 6, 6, None, True),
        now["branch"]: ("on_branch", 2, 8, 0, None, False),
        now["folded"]: ("on_branch", 5, 4, 0, None, False),
        now["dropped"]: ("not_found", 3, None, None, None, False),
    }
    parts = [found[f"{name}_usd"] for name in ("merged", "on_branch", "not_found", "unchecked", "no_commit")]
    assert (parts, found["totals"]["cost_usd"]) == ([11, 7, 3, 0, 2], 23)
    assert [(row["pull_request"], row["cost_usd"]) for row in found["pull_requests"]] == [(12, 4), (13, 2)]
    assert Warehouse(home.warehouse.root).shipped(since="2026-06-06", until="2026-06-06").on_branch_usd == 2

    words = " ".join(home.run("shipped").out.split())
    assert "$11.00 (48%) was merged, in 5 commits and 2 pull requests. Of their 30 added lines, 27 (90%)" in words
    assert "$2.00 (9%) has no commit seen." in words
    page = home.run("shipped", "--format", "markdown").out
    assert (KEY[:30] in page, "secret" in page) == (False, True)


def test_a_folder_that_is_gone_gives_what_the_logs_show_until_a_clone_is_named(home, work, moved):
    _, logs, _ = work
    home.start_with(*logs)
    bare = shutil.copytree(moved / ".git", home.root / "orchard.git")
    (bare / "config").write_text("[core]\nbare = true\n")

    found = shipped(home)
    assert (found["unchecked_usd"], found["no_commit_usd"]) == (20, 3)
    assert {row["is_merged"] for row in found["commits"]} == {None}
    assert "No git repository was found" in found["remarks"][0]
    assert shipped(home, "--git", bare)["merged_usd"] == 11
    assert "is no git repository" in home.run("shipped", "--git", home.projects, code=1).err

    explained = json.loads(home.run("explain", "s3", "--format", "json").out)
    assert [(row["subject"], row["cost_usd"]) for row in explained["commits"]] == [("wip", 2), ("more", 2)]
    assert "$20.00 (87%) went into 9 commits." in home.run("explain", "--since", "2026-06").out


def test_no_setting_of_a_repository_runs_a_program_and_nothing_is_written(home, work):
    folder, logs, _ = work
    home.start_with(*logs)
    copy = Path(shutil.copytree(folder, home.root / "copy"))
    run = f"touch {home.root.as_posix()}/ran"
    settings = {
        "core": ("fsmonitor", "pager", "sshCommand", "alternateRefsCommand"),
        "diff": ("external",),
        'diff "any"': ("textconv", "command"),
        'filter "any"': ("clean", "smudge", "process"),
        "gpg": ("program",),
    }
    with (copy / ".git/config").open("a") as config:
        config.writelines(f"[{group}]\n{name} = {run}\n" for group, names in settings.items() for name in names)
        config.write("[log]\nshowSignature = true\n")
    (copy / ".gitattributes").write_text("* diff=any filter=any\n")
    home.run("report")
    before = stamps(home.root), stamps(folder)
    assert shipped(home, "--git", copy)["merged_usd"] == 11
    assert (stamps(home.root), stamps(folder)) == before


def test_the_oldest_commit_of_a_shallow_clone_does_not_add_every_file(home, work, moved):
    _, logs, now = work
    home.start_with(*logs)
    copy = shutil.copytree(moved, home.root / "copy")
    (copy / ".git/shallow").write_text(now["by_hand"] + "\n")
    found = shipped(home, "--git", copy)
    assert now["by_hand"] not in [row["sha"] for row in found["commits"]]
    assert "shallow clone" in found["remarks"][0]
