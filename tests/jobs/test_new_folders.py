"""A job loads the folders that are made after it was installed."""

import json
import os
import subprocess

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
    subprocess.run(command, cwd=START, check=True)
    assert home.loaded_sessions() == [*"abcdefgh", "later", "usual"]


def test_a_job_that_was_given_the_usual_place_reads_only_that(home, machine, monkeypatch):
    command, later = install(home, machine, ".claude"), cowork("later")
    monkeypatch.chdir(START)
    home.run(*command[3:])
    assert home.loaded_sessions() == ["usual"]
    assert f"The nightly job does not read {later}." in "".join(home.run("status"))
