"""A launchd agent. See launchd.plist(5) and launchctl(1)."""

import os
import plistlib
import shutil
from datetime import time
from pathlib import Path
from time import sleep
from xml.parsers.expat import ExpatError

from ccetl.base.errors import CcetlError
from ccetl.jobs.schedule.job import Job
from ccetl.jobs.schedule.scheduler import ProgramError, reading, run, succeeds

_LABEL = "local.ccetl.sync"
_PAUSES_SECONDS = (0.25, 0.5, 1, 2, 4, 8, 16)  # launchd gives a running job 20 seconds to end.
_STILL_UNLOADING = ("Input/output error", "already in progress")


class Launchd:
    name = "launchd"
    caveat = "It runs while you are logged in. A night spent asleep is made up on waking; one spent off is not."

    def is_available(self) -> bool:
        return shutil.which("launchctl") is not None

    def definition(self, job: Job) -> dict[str, str]:
        agent = {
            "Label": _LABEL,
            "ProgramArguments": job.command,
            "StartCalendarInterval": {"Hour": job.at.hour, "Minute": job.at.minute},
            "ProcessType": "Background",
            # For a failure that comes too early to leave a record in the warehouse.
            "StandardErrorPath": str(Path.home() / "Library/Logs/ccetl-sync.log"),
        }
        return {str(_plist()): plistlib.dumps(agent).decode()}

    def install(self, job: Job) -> None:
        _plist().parent.mkdir(parents=True, exist_ok=True)
        _plist().write_text(self.definition(job)[str(_plist())], encoding="utf-8")
        _plist().chmod(0o644)  # launchd refuses one that others can write.
        self._unload()
        run("launchctl", "enable", f"{_domain()}/{_LABEL}")
        _bootstrap()

    def has_job(self) -> bool:
        return _plist().exists()

    def read_job(self) -> Job:
        with reading(_plist(), ExpatError):
            agent = plistlib.loads(_plist().read_bytes())
            when, (program, *arguments) = agent["StartCalendarInterval"], agent["ProgramArguments"]
            return Job(time(when["Hour"], when["Minute"]), (program, *arguments))

    def is_active(self) -> bool:
        return succeeds("launchctl", "print", f"{_domain()}/{_LABEL}")

    def remove(self) -> None:
        self._unload()
        _plist().unlink()

    def _unload(self) -> None:
        if self.is_active():
            run("launchctl", "bootout", f"{_domain()}/{_LABEL}")


def _bootstrap() -> None:
    """`bootout` returns before the old job has gone, and until it has, launchd refuses the new one."""
    pauses = iter(_PAUSES_SECONDS)
    while True:
        try:
            run("launchctl", "bootstrap", _domain(), str(_plist()))
            return
        except ProgramError as error:
            if not any(words in error.reason for words in _STILL_UNLOADING) or not (pause := next(pauses, None)):
                raise CcetlError(f"{error} No job runs until you install it again, or next log in.") from error
            sleep(pause)


def _plist() -> Path:
    return Path.home() / f"Library/LaunchAgents/{_LABEL}.plist"


def _domain() -> str:
    return f"gui/{os.getuid()}"
