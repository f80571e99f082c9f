import re
import shutil
import subprocess
import sys

import pytest

from builders import Log, as_capture, jsonl
from ccetl.jobs.sync import sync
from ccetl.store.folder import WarehouseFolder
from ccetl.store.location import recent_costs
from histories import chat, contents, stored_files
from rollouts import Rollout


def names(home):
    return [name for name, _, _ in stored_files(home.warehouse)]


def test_a_session_goes_with_its_subagents_side_files_captures_and_leftovers(home):
    secret = chat("secret")
    agent = secret.subagent("a1", description="Secret")
    agent.say("Secret")
    capture = home.projects / "run.jsonl"
    capture.write_bytes(jsonl(as_capture(secret.records)))
    home.store(secret, agent, chat("kept"))
    uncommitted = home.warehouse.set_aside / "1/files/00000009-00000009.parquet"
    uncommitted.parent.mkdir(parents=True)
    uncommitted.write_bytes(next(home.warehouse.root.rglob("files/00000001-*")).read_bytes())

    assert "1 session" in home.run("forget", "--session", "sec", "--yes").out
    assert [folder.name for folder in home.warehouse.generation_folders()] == ["gen-0002"]
    assert not uncommitted.exists()
    secret.say("More")
    assert home.sync(secret, secret.subagent("a2")).excluded_files == 5
    home.run("rebuild")
    home.store()
    assert names(home) == ["kept.jsonl"]
    assert "nothing of that left" in home.run("forget", "--session", "sec", "--yes").out


def test_it_shows_what_will_go_and_what_keeps_copies_and_waits_for_a_yes(home, monkeypatch):
    log = chat("first")
    home.store(log, log.resumed_as("fork"), chat("unrelated"))
    home.run("export", "shared")
    printed = home.run("forget", "--session", "first", code=1)
    assert printed.out.splitlines()[1:] == [
        "  first  2026-06-01  /work/orchard",
        "These forks and resumes hold copies of some of the messages, and are kept unless you forget them too:",
        "  fork",
        "These exports and pages keep their rows until you write them again:",
        f"  {home.root / 'shared'}",
    ]
    assert "--yes" in printed.err
    assert len(names(home)) == 3


def test_by_project_and_by_date(home):
    spanning = chat("spanning", at="2026-03-01T00:00:00")
    spanning.wait(days=60)
    spanning.say("Still here")
    home.store(
        chat("old", at="2026-03-01T00:00:00"), spanning, chat("blog", cwd="/work/blog"), chat("b2", cwd="/x/blog2")
    )
    home.run("forget", "--before", "2026-04-01", "--yes")
    home.run("forget", "--project", "blog", "--yes")
    assert names(home) == ["b2.jsonl", "spanning.jsonl"]
    assert "No session" in home.run("forget", "--project", "blg", "--yes", code=1).err
    home.run("forget", "--yes", code=2)
    home.run("forget", "--session", "", "--yes", code=1)


@pytest.mark.parametrize("read_only", [False, True])
def test_an_open_shell_makes_it_refuse(home, read_only):
    home.sync(chat())
    script = f"import duckdb, sys; c = duckdb.connect(sys.argv[1], read_only={read_only}); print(flush=True); input()"
    command = [sys.executable, "-c", script, home.warehouse.catalog]
    before = contents(home.warehouse.root)  # Windows lets no one read the catalog while a shell has it.
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as shell:
        shell.stdout.readline()
        assert "Close it" in home.run("forget", "--session", "s1", "--yes", code=1).err
        shell.communicate(b"\n")
    assert contents(home.warehouse.root) == before


def test_a_capture_of_two_sessions_goes_whole_and_says_so(home):
    capture = home.projects / "runs.jsonl"
    capture.write_bytes(jsonl(as_capture(chat("one").records + chat("two").records)))
    home.store(chat("kept"))
    assert "2 sessions" in home.run("forget", "--session", "two", "--yes").out
    capture.rename(home.projects / "renamed.jsonl")
    home.store()
    assert names(home) == ["kept.jsonl"]


def test_a_project_takes_the_files_in_its_folder_that_name_no_directory(home):
    folder = home.write(chat("secret", cwd="/work/diary")).parent
    (folder / "titles.jsonl").write_bytes(jsonl([{"type": "summary", "summary": "Secret"}]))
    (folder / "expired/tool-results").mkdir(parents=True)
    (folder / "expired/tool-results/out.txt").write_text("Secret")
    home.store(chat("kept"))
    assert "other filters" in home.run("forget", "--session", "kept", "--project", "diary", "--yes", code=1).err
    home.run("forget", "--project", "diary", "--yes")
    home.store()
    assert names(home) == ["kept.jsonl"]


def test_a_summary_in_another_file_is_named_and_the_projects_name_leaves_the_disk(home):
    secret, other = chat("secret", cwd="/work/diary"), chat("other")
    other.records.insert(0, {"type": "summary", "summary": "Dear diary", "leafUuid": secret.records[-1]["uuid"]})
    holder, folder = home.write(other), home.write(secret).parent
    (folder / "notes.jsonl").write_text("{}\n")
    home.run("sync", folder / "absent", code=1)
    home.run("sync", folder, holder.parent)
    assert f"  other  {holder.as_posix()}" in home.run("forget", "--project", "diary", "--yes").out.splitlines()
    assert [name for name, data in contents(home.warehouse.root).items() if b"work-diary" in data] == []
    assert home.warehouse.facts().sources == [holder.parent.as_posix()]


def test_leftovers_give_up_the_rest_and_go_and_one_that_cannot_be_read_is_named(home):
    backup = WarehouseFolder(home.root / "backup")
    sync(backup, [home.write(chat(name)) for name in ("secret", "only-in-the-backup")])
    shutil.rmtree(home.projects)
    home.store(chat("kept"))
    shutil.copytree(backup.root / "gen-0001", home.warehouse.root / "gen-0000")
    (home.warehouse.root / "gen-0001/data/events/00000001-00000001 (1).parquet").write_bytes(b"Half downloaded")
    printed = home.run("forget", "--session", "secret", "--yes")
    assert names(home) == ["kept.jsonl", "only-in-the-backup.jsonl"]
    _, unreadable = home.warehouse.side_folders()
    assert f"{unreadable} may still hold what was forgotten" in printed.err

    shutil.copytree(backup.root / "gen-0001", home.warehouse.root / "gen-0001")
    home.run("rebuild")
    assert names(home) == ["kept.jsonl", "only-in-the-backup.jsonl"]
    assert len(home.warehouse.generation_folders()) == 1


def test_what_a_backup_had_forgotten_stays_forgotten_in_a_new_warehouse(home):
    home.store(chat("secret"))
    home.run("forget", "--session", "secret", "--yes")
    backup = home.warehouse.root.rename(home.root / "backup")
    sync(home.warehouse, [home.write(chat("kept"))])
    (backup / "gen-0002").rename(home.warehouse.root / "gen-0000")
    sync(home.warehouse, [home.write(chat("kept"))])
    home.run("rebuild")
    assert home.sync().excluded_files == 1


def test_a_lead_takes_its_teammate_and_leaves_no_name_of_a_file_and_no_cost(home):
    lead, mate = chat("lead"), Log("mate", at="2026-06-01T11:00:00")
    lead.call("t", "Agent", prompt="The brief", name="scout")
    lead.answer("t", "Spawned", toolUseResult={"status": "teammate_spawned", "name": "scout", "team_name": "crew"})
    mate.say("The brief", teamName="crew", agentName="scout")
    side = home.write(lead).with_suffix("") / "tool-results/takeover.txt"
    side.parent.mkdir(parents=True)
    side.write_text("Plans")
    home.write(mate)
    home.run("sync")
    recent_costs(home.warehouse.root).parent.mkdir(exist_ok=True)
    recent_costs(home.warehouse.root).write_text("A cost")
    assert "(a teammate of lead)" in home.run("forget", "--session", "lead", "--yes").out
    assert names(home) == []
    assert [name for name, data in contents(home.warehouse.root).items() if re.search(b"takeover|A cost", data)] == []


def test_a_codex_subagent_that_comes_later_stays_out_at_any_depth(home):
    main = Rollout()
    child = main.subagent()
    late_child = main.subagent()
    for rollout in (main, child):
        rollout.ask("Go")
        rollout.write(home.projects)
    home.store()
    home.run("forget", "--session", main.id, "--yes")
    shutil.rmtree(home.projects)
    for rollout in (child.subagent(depth=2), late_child, late_child.subagent(depth=2)):
        rollout.ask("Go on")
        rollout.write(home.projects)
    home.store(chat("kept"))
    assert names(home) == ["kept.jsonl"]


def test_a_subagent_that_came_before_its_link_to_a_forgotten_session_is_named(home):
    main = Rollout()
    child = main.subagent()
    grandchild = child.subagent(depth=2)
    for rollout in (main, child, grandchild):
        rollout.ask("Go")
    main.write(home.projects)
    home.store()
    home.run("forget", "--session", main.id, "--yes")
    grandchild.write(home.projects)
    home.store()
    child.write(home.projects)
    assert f"`ccetl forget --session {child.id}`" in home.run("sync", code=1).err
    home.run("forget", "--session", child.id, "--yes")
    assert names(home) == []


def test_a_copy_that_codex_imported_is_named(home):
    log, imported, other = Log(), Rollout(), Rollout()
    log.say("Plan the takeover")
    for rollout, prompt in ((imported, "Plan the takeover"), (other, "Prune the pears")):
        rollout.event("task_started", turn_id="external-import-turn-1")
        rollout.event("user_message", message=prompt)
        rollout.write(home.projects)
    home.store(log)
    printed = home.run("forget", "--session", "s1", "--yes").out
    assert (imported.id in printed, other.id in printed) == (True, False)
