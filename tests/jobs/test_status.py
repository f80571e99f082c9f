import json
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from builders import Log, jsonl
from ccetl.store.sync_log import SyncRecord, record_sync


def two_days():
    log = Log()
    log.say("Hello")
    log.wait(days=2)
    log.respond("m1")
    return log


@pytest.fixture
def log(home):
    home.write(log := two_days())
    home.run("sync")
    return log


@pytest.fixture
def warehouse(home):
    """For a test that has no need of the log."""
    home.start_with(two_days())


def status(home, *arguments, code=0):
    found = json.loads(home.run("status", "--json", *arguments, code=code).out)
    assert found["is_ok"] == (code == 0)
    return found


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_fresh_warehouse_on_a_machine_with_no_scheduler(home, log):
    before = contents(home.warehouse.root)
    found = status(home)
    assert found.pop("checked_at")
    (run,) = found.pop("runs")
    assert (run["outcome"], run["records"]) == ("ok", 2)
    assert found == {
        "is_ok": True,
        "warehouse": str(home.warehouse.root),
        "problems": [],
        "notes": [],
        "first_ts": "2026-06-01T10:00:01+00:00",
        "last_ts": "2026-06-03T10:00:02+00:00",
        "sessions": 1,
        "files": 1,
        "log_bytes": len(jsonl(log.records)),
        "disk_bytes": sum(map(len, before.values())),
        "sources": [{"path": str(home.root / ".claude"), "logs": 1, "unloaded_bytes": 0}],
        "pending_bytes": 0,
        "unloaded_bytes": 0,
        "unfinished_bytes": 0,
        "last_good_sync": run["started_at"],
        "schedule": {"is_installed": False, "scheduler": None, "at": None, "command": None, "problems": []},
    }
    assert contents(home.warehouse.root) == before


def test_pending_is_unfinished_lines_and_unloaded_bytes_but_nothing_excluded(home, log):
    home.write(log, jsonl(log.records) + b'{"type":')
    home.run("sync")
    home.write(log, jsonl(log.records) + b'{"type":"us')
    new, private = Log("s2"), Log("s3", cwd="/work/diary")
    for other in (new, private):
        other.say("Hello")
        home.write(other)
    (home.warehouse.root / "config.toml").write_text('exclude = ["diary"]\ntimezone = "Asia/Tokyo"')
    found, unloaded = status(home), 3 + len(jsonl(new.records))
    assert (found["unfinished_bytes"], found["unloaded_bytes"], found["pending_bytes"]) == (8, unloaded, 8 + unloaded)
    lines = home.run("status").out.splitlines()
    assert f"Pending    {unloaded} bytes not loaded yet, 8 bytes in unfinished last lines" in lines
    assert "Data       1 session, 2026-06-01 19:00 to 2026-06-03 19:00" in lines


def test_a_warehouse_for_other_logs_is_not_behind_on_the_usual_places(home, log):
    captures = shutil.copytree(home.projects, home.root / "captures")
    home.run("sync", captures, "--warehouse", "other")
    assert status(home, "--warehouse", "other")["sources"] == [{"path": str(captures), "logs": 1, "unloaded_bytes": 0}]


def test_an_old_sync_needs_attention(home, warehouse):
    home.warehouse.sync_log.unlink()
    record_sync(home.warehouse, SyncRecord(datetime.now(UTC) - timedelta(hours=73), outcome="ok"))
    assert "Warning: The last good sync was 3 days ago" in home.run("status", code=1).err
    assert status(home, "--max-age-hours", "74")["problems"] == []


def test_a_failed_sync_needs_attention_until_one_succeeds(home, log):
    home.run("sync", "mistyped", code=1)
    assert status(home, code=1)["problems"] == [
        f"The last sync ended as failed: {home.root / 'mistyped'} does not exist."
    ]
    home.run("sync")
    assert [run["outcome"] for run in status(home)["runs"]] == ["ok", "failed", "ok"]


def test_no_warehouse_is_reported_and_none_is_made(home):
    assert status(home, code=1)["problems"] == [
        f"There is no warehouse at {home.warehouse.root}. Run `ccetl sync` to make one."
    ]
    assert not home.warehouse.root.exists()


@pytest.mark.parametrize(
    ("victim", "content", "message"),
    [
        ("gen-*/data/events/*1.parquet", None, "is missing"),
        ("gen-*/data/calls/*1.parquet", "cut", "has been altered"),
        ("gen-*/commits/*1", None, "is missing"),
        ("gen-*/commits/*1", "garbage", "is unreadable"),
        ("gen-*/generation.json", "", "missing or unreadable"),
        ("gen-*/generation.json", '{"format": 999}', "Upgrade ccetl"),
    ],
)
def test_damage_is_reported_with_all_that_can_still_be_told(home, log, victim, content, message):
    (path,) = home.warehouse.root.glob(victim)
    path.unlink()
    if content is not None:
        path.write_text(content)
    out, err = home.run("status", code=1)
    assert message in err
    assert [line[:11].strip() for line in out.splitlines()] == ["Warehouse", "Good sync", "Last runs", "Schedule"]


def test_a_wrong_setting_is_reported_beside_the_data(home, warehouse):
    (home.warehouse.root / "config.toml").write_text("exclud = []")
    out, err = home.run("status", code=1)
    assert "unknown key 'exclud'" in err
    assert "1 session" in out


def test_the_schedule_and_what_it_misses(home, machine, log):
    machine.add("crontab")
    home.run("schedule", "install", "--scheduler", "cron")
    captures = shutil.copytree(home.projects, home.root / "captures")
    home.run("sync", captures, home.projects)
    found = status(home)
    assert found["schedule"]["at"] == "03:00"
    assert found["notes"] == [f"The nightly job does not read {captures}. To add it, run `ccetl schedule install`."]
    table = machine.state / "crontab"
    table.write_text("#" + table.read_text())
    assert "switched off" in home.run("status", code=1).err


def test_the_job_of_another_warehouse_is_not_this_ones(home, machine, warehouse):
    machine.add("crontab")
    home.run("schedule", "install", "--scheduler", "cron", "--warehouse", "other")
    found = status(home)
    assert not found["schedule"]["is_installed"]
    assert found["notes"] == [f"The nightly job refreshes another warehouse, {home.root / 'other'}."]


def test_a_scheduler_that_refuses_to_answer_is_only_a_note(home, machine, warehouse):
    machine.fail("crontab", "-l", "You are not allowed to use this program")
    (note,) = status(home)["notes"]
    assert "not allowed" in note
