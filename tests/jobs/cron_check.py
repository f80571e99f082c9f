"""`make cron`: BusyBox's own crontab and crond, on a scratch folder, fire the lines that ccetl writes.

It needs root, as crond does, and waits for the next minute.
"""

import os
import shutil
import subprocess
import time
from datetime import UTC, datetime, timedelta

import pytest

from builders import jsonl
from ccetl.store.folder import WarehouseFolder
from ccetl.store.sync_log import read_sync_log
from histories import chat

BUSYBOX = shutil.which("busybox")
AWKWARD = """it's 100% "my" $HOME; \\%n \\\\ `id` #é"""


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def write_log(folder, session):
    folder.mkdir(parents=True)
    (folder / f"{session}.jsonl").write_bytes(jsonl(chat(session).records))
    return folder


def test_a_real_crond_runs_the_jobs(home, machine, monkeypatch):
    if not BUSYBOX or os.geteuid():
        pytest.fail("This needs busybox, and root.")
    (tables := machine.state / "crontabs").mkdir()
    script(machine.programs / "crontab", f'exec {BUSYBOX} crontab -c "{tables}" "$@"')
    # crond sets HOME to the user's real one, so its shell sets it back. Without that shell, no usual place is read.
    shell = script(machine.programs / "shell", f'unset CLAUDE_CONFIG_DIR; HOME="{home.root}" exec /bin/sh "$@"')
    environment = {"TZ": "UTC", "SHELL": str(shell), "CLAUDE_CONFIG_DIR": str(home.root / "nowhere")}
    environment["PYTHONPATH"] = os.environ.get("PYTHONPATH", "")
    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    home.write(chat("usual"))
    due = datetime.now(UTC) + timedelta(seconds=70)

    def line_for(warehouse, *paths):
        home.run("schedule", "install", *paths, "--scheduler", "cron", "--at", f"{due:%H:%M}", "--warehouse", warehouse)
        return subprocess.check_output(["crontab", "-l"], encoding="utf-8")

    lines = [f"SHELL={shell}\n", line_for("finding"), line_for("named", write_log(home.root / AWKWARD, "awkward"))]
    subprocess.run(["crontab", "-"], input="".join(lines), encoding="utf-8", check=True)
    write_log(home.root / ".config/Claude/local-agent-mode-sessions/o/u/local_a/.claude/projects/p", "cowork")

    expected = {"finding": ["cowork", "usual"], "named": ["awkward"]}
    warehouses = [WarehouseFolder(home.root / name) for name in expected]
    with subprocess.Popen([BUSYBOX, "crond", "-f", "-L", "/dev/stderr", "-c", tables], env=environment) as daemon:
        try:
            while datetime.now(UTC) < due + timedelta(seconds=60) and not all(map(read_sync_log, warehouses)):
                time.sleep(1)
        finally:
            daemon.terminate()
    for home.warehouse, sessions in zip(warehouses, expected.values(), strict=True):
        assert [sync.outcome for sync in read_sync_log(home.warehouse)] == ["ok"]
        assert home.column("select session_id from sessions order by 1") == sessions
