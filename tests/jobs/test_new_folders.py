"""A job loads the folders that are made after it was installed."""

import json
import os
import subprocess
import sys

import pytest

from builders import jsonl
from ccetl.formats.claude_code.places import cowork_roots
from histories import chat

# Where a scheduler starts a job.
START = os.path.join(os.environ["SYSTEMROOT"], "System32") if os.name == "nt" else "/"


@pytest.fixture(autouse=True)
def usual_log(home, monkeypatch):
    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    home.write(chat("usual"))


def cowork(session):
    folder = cowork_roots()[0] / f"org/user/local_{session}/.claude"
    (folder / "projects/p").mkdir(parents=True)
    (folder / f"projects/p/{session}.jsonl").write_bytes(jsonl(chat(session).records))
    return folder


def install(home, machine, *paths):
    machine.add("crontab")
    home.run("schedule", "install", "--scheduler", "cron", *paths)
    return json.loads(home.run("schedule", "status", "--json").out)["command"]


@pytest.mark.parametrize("settings", [".config", "elsewhere"])
def test_a_job_finds_new_cowork_sessions_however_many_there_were(home, machine, monkeypatch, settings):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home.root / settings))
    for name in "abcdefgh":
        cowork(name)
    command = install(home, machine)
    cowork("later")
    monkeypatch.delenv("XDG_CONFIG_HOME")
    home.spare_the_catalog()
    subprocess.run(command, cwd=START, check=True)
    assert home.loaded_sessions() == [*"abcdefgh", "later", "usual"]


def test_a_job_that_was_given_the_usual_place_reads_only_that(home, machine, monkeypatch):
    command, later = install(home, machine, ".claude"), cowork("later")
    monkeypatch.chdir(START)
    home.run(*command[3:])
    assert home.loaded_sessions() == ["usual"]
    assert f"The nightly job does not read {later}." in "".join(home.run("status"))


@pytest.mark.parametrize(
    ("paths", "start", "expected"),
    [
        (["usual"], START, ["first", "later", "usual"]),
        (["usual", "deleted"], START, ["first", "later", "usual"]),
        (["first"], ".", ["first", "later", "usual"]),
        (["usual"], ".", ["usual"]),
        (["usual", "other"], START, ["other", "usual"]),
    ],
)
def test_a_job_from_the_first_release_finds_them_too(home, monkeypatch, paths, start, expected):
    (home.root / "other.jsonl").write_bytes(jsonl(chat("other").records))
    places = {"usual": home.root / ".claude", "first": cowork("first"), "other": home.root / "other.jsonl"}
    places["deleted"] = cowork_roots()[0] / "org/user/local_deleted/.claude"
    cowork("later")
    monkeypatch.chdir(start)
    monkeypatch.setattr(sys, "orig_argv", [sys.executable, "-m", "ccetl"])
    assert home.run("sync", *map(places.get, paths), "--warehouse", home.warehouse.root).err == ""
    assert home.loaded_sessions() == expected


def test_status_knows_that_an_old_job_reads_new_folders(home, machine):
    machine.add("crontab")
    command = f"{sys.executable} -m ccetl sync {home.root}/.claude --warehouse {home.warehouse.root}"
    (machine.state / "crontab").write_text(f"0 3 * * * cd / && {command} >/dev/null # ccetl nightly sync\n")
    cowork("later")
    home.run("sync")
    status = json.loads(home.run("status", "--json").out)
    assert (status["schedule"]["at"], len(status["sources"]), status["notes"]) == ("03:00", 2, [])
