import os
import shutil
import sys
from pathlib import Path

import pytest

# Each stands in for a scheduler's program, and keeps its state in $state.
FAKES = {
    "systemctl": """
        wants="$HOME/.config/systemd/user/timers.target.wants"
        case $2 in
            enable) mkdir -p "$wants"; ln -sf "../$3" "$wants/$3" ;;
            restart) : > "$state/timer" ;;
            disable) rm -f "$state/timer" ;;
            is-active) test -e "$state/timer" ;;
        esac""",
    "crontab": """
        case $1 in
            -l) cat "$state/crontab" 2>/dev/null || { echo "no crontab for ada" >&2; exit 1; } ;;
            -) cat > "$state/crontab" ;;
            *) exit 2 ;;
        esac""",
    "launchctl": """
        case $1 in
            bootstrap)
                rm "$state/unloading" 2>/dev/null && { echo "Bootstrap failed: 5: Input/output error" >&2; exit 5; }
                test ! -e "$state/agent" && cat "$3" > "$state/agent" ;;
            bootout) rm "$state/agent" && : > "$state/unloading" ;;
            print) test -e "$state/agent" ;;
        esac""",
    "schtasks": """
        case $1 in
            /Create) test "$6" = /F && cat "$5" > "$state/task" ;;
            /Delete) rm "$state/task" ;;
            /Query) test -e "$state/task" && { cat "$state/query" 2>/dev/null; true; } ;;
        esac""",
}


class Machine:
    """The whole PATH. It has no scheduler but the fakes that a test adds."""

    def __init__(self, root):
        self.programs, self.state = root / "programs", root / "state"
        self.programs.mkdir()
        self.state.mkdir()
        for tool in ("cat", "ln", "mkdir", "rm"):
            if os.name == "posix" and (found := shutil.which(tool)):
                (self.programs / tool).symlink_to(found)

    def add(self, *names):
        for name in names:
            self._script(name, FAKES[name])

    def fail(self, name, when, complaint):
        """`when` is a shell pattern for the arguments."""
        self._script(name, f'case "$*" in {when}) echo "{complaint}" >&2; exit 1 ;; esac\n{FAKES[name]}')

    def calls(self):
        log = self.state / "calls"
        return log.read_text().splitlines() if log.exists() else []

    def _script(self, name, body):
        if os.name != "posix":
            pytest.skip("The fake schedulers are shell scripts.")
        path = self.programs / name
        path.write_text(f'#!/bin/sh\nstate="{self.state}"\necho "{name} $*" >> "$state/calls"\n{body}\n')
        path.chmod(0o755)


@pytest.fixture(scope="session")
def systemd_analyze():
    """It only reads the files that it is given. Session scope finds it before the PATH is replaced."""
    return shutil.which("systemd-analyze") or pytest.skip("systemd-analyze is not installed.")


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch, scratch_environment):
    machine = Machine(Path(os.path.realpath(tmp_path)))
    monkeypatch.setenv("PATH", str(machine.programs))
    monkeypatch.setattr("ccetl.jobs.schedule.launchd.sleep", lambda seconds: None)
    return machine


@pytest.fixture
def python_at(scratch_environment, monkeypatch, symlinks):
    """Moves the interpreter, as a link in a folder of the given name."""

    def move(folder):
        link = scratch_environment / folder / "python"
        link.parent.mkdir()
        link.symlink_to(sys.executable)
        monkeypatch.setattr(sys, "executable", str(link))
        return link

    return move
