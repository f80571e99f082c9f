"""A systemd user timer. See systemd.timer(5), and "Command lines" in systemd.service(5)."""

import os
import re
import shlex
from datetime import time
from pathlib import Path

from ccetl.jobs.schedule.job import DESCRIPTION, Job
from ccetl.jobs.schedule.scheduler import reading, run, succeeds

_SERVICE, _TIMER = "ccetl-sync.service", "ccetl-sync.timer"
_SYSTEMCTL = ("systemctl", "--user")
# systemd refuses quotes and backslashes in a program's path, however they are escaped, but takes them in arguments.
_LAUNCHER = ("/bin/sh", "-c", 'exec "$0" "$@"')

_SERVICE_UNIT = """\
[Unit]
Description={description}

[Service]
Type=oneshot
WorkingDirectory=/
ExecStart={command}
Nice=10
"""
_TIMER_UNIT = """\
[Unit]
Description={description}

[Timer]
OnCalendar=*-*-* {at}
Persistent=true

[Install]
WantedBy=timers.target
"""


class Systemd:
    name = "systemd"
    caveat = "It runs while you are logged in, or always after `loginctl enable-linger`. A missed night is made up."

    def is_available(self) -> bool:
        """Containers and some remote logins have the program, but no user manager behind it."""
        return succeeds(*_SYSTEMCTL, "show-environment")

    def definition(self, job: Job) -> dict[str, str]:
        words = job.command if re.fullmatch(r"[\w/. %+@-]+", job.command[0]) else (*_LAUNCHER, *job.command)
        command = " ".join(map(_quoted, words))
        return {
            str(_folder() / _SERVICE): _SERVICE_UNIT.format(description=DESCRIPTION, command=command),
            str(_folder() / _TIMER): _TIMER_UNIT.format(description=DESCRIPTION, at=job.at),
        }

    def install(self, job: Job) -> None:
        _folder().mkdir(parents=True, exist_ok=True)
        for path, text in self.definition(job).items():
            Path(path).write_text(text, encoding="utf-8")
        run(*_SYSTEMCTL, "daemon-reload")
        run(*_SYSTEMCTL, "enable", _TIMER)
        run(*_SYSTEMCTL, "restart", _TIMER)

    def has_job(self) -> bool:
        return (_folder() / _TIMER).exists() or (_folder() / _SERVICE).exists()

    def read_job(self) -> Job:
        with reading(_folder() / "ccetl-sync.*"):
            words = tuple(re.sub(r"([%$])\1", r"\1", word) for word in shlex.split(_setting(_SERVICE, "ExecStart")))
            at = time.fromisoformat(_setting(_TIMER, "OnCalendar").removeprefix("*-*-* "))
        return Job(at, words[len(_LAUNCHER) :] if words[: len(_LAUNCHER)] == _LAUNCHER else words)

    def is_active(self) -> bool:
        # A monitor that runs from cron cannot reach the user manager, so `enable`'s link is all that it can go by.
        return _enabling_link().is_symlink() and (succeeds(*_SYSTEMCTL, "is-active", _TIMER) or not self.is_available())

    def remove(self) -> None:
        # Either fails where the manager is out of reach or never loaded the timer, and the files must go even so.
        succeeds(*_SYSTEMCTL, "disable", "--now", _TIMER)
        for path in (_enabling_link(), _folder() / _TIMER, _folder() / _SERVICE):
            path.unlink(missing_ok=True)
        succeeds(*_SYSTEMCTL, "daemon-reload")


def _folder() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd/user"


def _enabling_link() -> Path:
    return _folder() / "timers.target.wants" / _TIMER


def _quoted(word: str) -> str:
    """Doubling keeps a backslash from being an escape, a % a specifier, and a $ a variable."""
    if re.fullmatch(r"[\w/.-]+", word):
        return word
    return '"' + re.sub(r"[\\%$]", r"\g<0>\g<0>", word).replace('"', r"\"") + '"'


def _setting(unit: str, key: str) -> str:
    values: list[str] = re.findall(rf"^{key}=(\S.*)$", (_folder() / unit).read_text(encoding="utf-8"), re.MULTILINE)
    return values[-1]
