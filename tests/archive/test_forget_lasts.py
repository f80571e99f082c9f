"""What was forgotten stays out, through merges and upgrades, and takes no new work with it unsaid."""

import io
import json
import shutil
import sys
import zipfile
from pathlib import Path

from builders import Log, jsonl
from ccetl.store.folder import WarehouseFolder
from histories import chat, stored_files
from rollouts import Rollout


def names(warehouse):
    return [name for name, _, _ in stored_files(warehouse)]


def everything(warehouse):
    return b"".join(data for _, _, data in stored_files(warehouse))


def spawn(lead, name="scout"):
    call = f"{lead.session}-{name}"
    lead.call(call, "Agent", prompt="The brief", name=name)
    lead.answer(call, "Spawned", toolUseResult={"status": "teammate_spawned", "name": name, "team_name": "crew"})
    return lead


def teammate(session, at, name="scout"):
    mate = Log(session, at=at)
    mate.say("The brief", teamName="crew", agentName=name)
    return mate


def test_a_merge_takes_over_what_the_other_forgot_and_deletes_no_session(home, monkeypatch):
    kept, other = chat("kept"), WarehouseFolder(home.root / "other")
    kept.say("The code is heron-tulip")
    home.store(chat("held"), kept)
    home.store(chat("gone"), warehouse=other)
    for session in ("held", "gone"):
        home.run("forget", "--session", session, "--yes", "--warehouse", other.root)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"heron-tulip")))
    home.run("forget", "--text", "--yes", "--warehouse", other.root)
    assert "`ccetl forget --session held`" in home.run("merge", other.root).err
    home.run("rebuild")
    home.store()
    assert set(names(home.warehouse)) == {"held.jsonl", "kept.jsonl"}
    assert b"heron-tulip" not in everything(home.warehouse)


def test_a_teammate_that_appears_after_its_lead_was_forgotten_stays_out(home):
    lead, other = spawn(chat("lead")), WarehouseFolder(home.root / "other")
    home.store(lead)
    home.run("forget", "--session", "lead", "--yes")
    late, unforeseen = teammate("late", "2026-06-01T11:00:00"), teammate("unforeseen", "2026-06-01T11:00:00", "picker")
    next_lead = spawn(chat("next-lead", at="2026-06-02T10:00:00"))
    home.store(late, spawn(lead, "picker"), unforeseen, next_lead, teammate("next-mate", "2026-06-02T10:01:00"))
    assert names(home.warehouse) == ["next-lead.jsonl", "next-mate.jsonl"]
    home.store(warehouse=other)
    home.run("merge", other.root)
    assert set(names(home.warehouse)) == {"next-lead.jsonl", "next-mate.jsonl"}


def test_forgetting_by_age_takes_the_old_lines_and_counts_the_new(home):
    log, codex = chat(at="2026-01-05T09:00:00"), Rollout(day="2026-01-05")
    codex.ask("Count the pears")
    codex.answer("Three pears", 1000)
    last_count = next(it for it in reversed(codex.records) if it["payload"].get("type") == "token_count")
    results = home.write(log).with_suffix("") / "tool-results"
    results.mkdir(parents=True)
    (results / "old.txt").write_text("Count the pears")
    rollout = codex.write(home.projects)
    home.store()
    home.run("forget", "--before", "2026-02-01", "--yes")
    log.say("Count the pears, in a line that was never loaded")
    home.store(log)
    assert names(home.warehouse) == []

    log.records.append({"type": "last-prompt", "lastPrompt": "Count the pears"})
    log.wait(days=60)
    codex.day = "2026-03-06"
    log.say("Now the garden")
    log.records.append(log.records[0] | {"uuid": "replayed"})
    log.respond("new")
    codex.records.append(last_count | {"timestamp": "2026-03-05T09:00:00Z"})
    codex.ask("Now the garden")
    codex.answer("Roses", 2000)
    rollout.write_bytes(jsonl(codex.records))
    (results / "new.txt").write_text("Roses")
    home.store(log)
    log.respond("newer")
    home.store(log)
    home.run("rebuild")
    assert home.store().bytes == 0
    assert home.rows("select client, project, prompts, calls from sessions order by 1") == [
        ("claude-code", log.cwd, 1, 2),
        ("codex", codex.cwd, 1, 1),
    ]
    assert (len(names(home.warehouse)), b"pears" in everything(home.warehouse)) == (3, False)
    assert home.column("select distinct status from events order by 1") == ["ok"]


def test_answers_say_when_a_forgotten_session_has_new_work(home, monkeypatch):
    monkeypatch.delenv("CCETL_NO_SYNC")
    log = chat("gone")
    home.write(log)
    home.run("sync")
    home.run("forget", "--session", "gone", "--yes")
    assert "forgotten" not in home.run("sql", "select 1").err
    log.respond("later")
    home.write(log)
    for command in (["sql", "select 1"], ["sql", "select 1"], ["sync"]):
        assert "New work in a session that was forgotten (gone) is not loaded" in home.run(*command).err


def test_the_forks_that_can_no_longer_be_resumed_are_named(home):
    threads = [Rollout() for _ in range(4)]
    for thread, origin in zip(threads, [None, *threads[:2], None], strict=True):
        thread.records[0]["payload"]["history_base"] = origin and {"thread_id": origin.id}
        thread.ask(f"Go on in {thread.id}")
        thread.write(home.projects)
    home.store()
    printed = home.run("forget", "--session", threads[0].id, code=1).out
    assert printed.partition("can no longer be resumed")[2].split()[2:] == sorted(it.id for it in threads[1:3])


def test_what_release_0_3_0_forgot_and_masked_stays_out(home):
    """That release loaded the logs in the fixture, and then forgot `gone` and the texts in `masked.json`."""
    zipfile.ZipFile(Path(__file__).with_name("formats") / "3-forgotten.zip").extractall(home.root / "old")
    shutil.move(home.root / "old/warehouse", home.warehouse.root)
    shutil.copytree(home.root / "old/projects", home.projects, dirs_exist_ok=True)
    texts = json.loads((home.root / "old/masked.json").read_text(encoding="utf-8"))
    later = chat("later")
    for text in texts:
        later.say(f"Again: {text}. And \x1b[1m{text[:4]}\x1b[m{text[4:]}")
    later.add("last-prompt", lastPrompt=f"{texts[-1][:33]}…")
    home.write(later)
    home.run("sync")
    assert set(names(home.warehouse)) == {"kept.jsonl", "later.jsonl"}
    stored = everything(home.warehouse)
    assert [text for text in texts if json.dumps(text[4:18], ensure_ascii=False)[1:-1].encode() in stored] == []
    assert stored.count(b"Again") == len(texts)
