"""What each scheduler is given, read by that scheduler's rules and not by ccetl's."""

import os
import plistlib
import re
import subprocess
import sys
from datetime import time
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from builders import Log, jsonl
from ccetl.base.errors import UsageError
from ccetl.jobs.schedule.job import Job
from ccetl.jobs.schedule.manage import SCHEDULERS

pytestmark = pytest.mark.skipif(os.name != "posix", reason="They run /bin/sh, and use names that Windows forbids.")

AWKWARD = """it's 100% "my" $HOME; \\%n \\\\ `id` #é"""
AT = time(2, 30)
# What each family of cron does to a command before the shell sees it. An unescaped % ends the command.
CRONS = {
    "vixie": lambda line: re.sub(r"\\([%\\])|(\\.)|%.*", lambda match: match[1] or match[2] or "", line),
    "cronie": lambda line: re.sub(r"\\(%)|(\\.)|%.*", lambda match: match[1] or match[2] or "", line),
    "busybox": lambda line: line.partition("#")[0],
    "plain": lambda line: line,
}


def definition(scheduler, *command):
    return list(SCHEDULERS[scheduler].definition(Job(AT, command)).values())


def test_the_job_runs_in_an_empty_environment(home, machine):
    log = Log()
    log.respond("m1", output=7)
    (home.root / AWKWARD).mkdir()
    (home.root / AWKWARD / "s1.jsonl").write_bytes(jsonl(log.records))
    (home.root / "secrets.py").write_text("raise SystemExit('a stray module in the home folder')")
    machine.add("crontab")
    home.run("schedule", "install", AWKWARD, "--scheduler", "cron", "--at", "02:30")
    *when, command = (machine.state / "crontab").read_text().rstrip("\n").split(maxsplit=5)
    assert when == ["30", "2", "*", "*", "*"]
    # With no HOME at all, Python would look up the real one.
    done = subprocess.run(["/bin/sh", "-c", CRONS["vixie"](command)], env={"HOME": str(home.root)}, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b""), done.stderr.decode()
    assert home.rows("select output_tokens from usage") == [(7,)]


@settings(max_examples=40)
@given(st.lists(st.text("a %\\'\"$`#;*é", min_size=1, max_size=8), min_size=1, max_size=4))
def test_every_cron_passes_any_path_on_unchanged(words):
    (line,) = definition("cron", "printf", r"%s\n", *words)
    for as_read in CRONS.values():
        command = as_read(line.rstrip("\n").split(maxsplit=5)[5]).replace(">/dev/null", "")
        assert subprocess.check_output(["/bin/sh", "-c", command], encoding="utf-8").splitlines() == words


@pytest.mark.parametrize("scheduler", ["systemd", "cron", "launchd"])
def test_awkward_paths_are_read_back(machine, scheduler):
    machine.add("systemctl", "crontab", "launchctl")
    job = Job(AT, (f"/{AWKWARD}/python", "-m", "ccetl", "sync", f"/{AWKWARD}", "/%%$$"))
    SCHEDULERS[scheduler].install(job)
    assert SCHEDULERS[scheduler].read_job() == job


def test_systemd_escapes_specifiers_and_variables_and_makes_up_missed_nights():
    service, timer = definition("systemd", "/my env/python", "sync", '/50% "$a" \\n')
    assert r'ExecStart="/my env/python" sync "/50%% \"$$a\" \\n"' in service.splitlines()
    assert {"OnCalendar=*-*-* 02:30:00", "Persistent=true", "WantedBy=timers.target"} < set(timer.splitlines())


@pytest.mark.parametrize("folder", ["my 100% env", AWKWARD])
def test_systemd_accepts_the_units(systemd_analyze, tmp_path, python_at, folder):
    service, timer = definition("systemd", str(python_at(folder)), "-m", "ccetl", "sync", f"/{AWKWARD}")
    units = {tmp_path / "ccetl-sync.service": service, tmp_path / "ccetl-sync.timer": timer}
    for path, text in units.items():
        path.write_text(text, encoding="utf-8")
    done = subprocess.run([systemd_analyze, "verify", *units], capture_output=True, text=True)
    assert (done.returncode, [line for line in done.stderr.splitlines() if "ccetl" in line]) == (0, [])


def test_the_launchd_agent():
    (text,) = definition("launchd", sys.executable, f"/{AWKWARD} <&>")
    assert plistlib.loads(text.encode()) == {
        "Label": "local.ccetl.sync",
        "ProgramArguments": [sys.executable, f"/{AWKWARD} <&>"],
        "StartCalendarInterval": {"Hour": 2, "Minute": 30},
        "ProcessType": "Background",
        "StandardErrorPath": f"{Path.home()}/Library/Logs/ccetl-sync.log",
    }


def test_the_windows_task_runs_late_and_on_battery(machine):
    machine.add("schtasks")
    job = Job(AT, (r"C:\Zoë & Co\python.exe", "sync", r"C:\100%\Ada's logs", "--warehouse", r"C:\100%\w"))
    SCHEDULERS["windows"].install(job)
    task = ElementTree.fromstring((machine.state / "task").read_bytes())
    expected = {
        "StartBoundary": "2025-01-01T02:30:00",
        "DaysInterval": "1",
        "StartWhenAvailable": "true",
        "DisallowStartIfOnBatteries": "false",
        "StopIfGoingOnBatteries": "false",
        "Command": r'"C:\Zoë & Co\python.exe"',
        "Arguments": r"""sync "C:\100%\Ada's logs" --warehouse C:\100%\w""",
    }
    assert {name: task.findtext(f".//{{*}}{name}") for name in expected} == expected
    assert SCHEDULERS["windows"].read_job() == job


def test_a_path_that_windows_would_expand_is_refused():
    with pytest.raises(UsageError, match="would take %TEMP% in"):
        definition("windows", "python.exe", r"C:\%TEMP%\logs")
