"""A task in the Windows Task Scheduler. Only its XML form can ask for missed runs, and for runs on battery."""

import getpass
import re
import shutil
from datetime import datetime
from pathlib import Path
from subprocess import list2cmdline
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from ccetl.base.errors import UsageError
from ccetl.jobs.schedule.job import DESCRIPTION, Job
from ccetl.jobs.schedule.scheduler import reading, run, succeeds

# Task Scheduler fills these in, and has no way to escape them.
_VARIABLE = re.compile(r"%[^%\\/]+%|\$\(Arg\d+\)")

# A start with no offset is in local time, and follows the clocks when they change.
_TASK = """\
<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo>
    <Description>{description}</Description>
  </RegistrationInfo>
  <Triggers>
    <CalendarTrigger>
      <StartBoundary>2025-01-01T{at}</StartBoundary>
      <ScheduleByDay>
        <DaysInterval>1</DaysInterval>
      </ScheduleByDay>
    </CalendarTrigger>
  </Triggers>
  <Principals>
    <Principal id="Author">
      <LogonType>InteractiveToken</LogonType>
      <RunLevel>LeastPrivilege</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
  </Settings>
  <Actions Context="Author">
    <Exec>
      <Command>"{program}"</Command>
      <Arguments>{arguments}</Arguments>
    </Exec>
  </Actions>
</Task>
"""


class TaskScheduler:
    name = "windows"
    caveat = "It runs while you are logged in, in a console window that closes by itself. A missed night is made up."

    def is_available(self) -> bool:
        return shutil.which("schtasks") is not None

    def definition(self, job: Job) -> dict[str, str]:
        for word in job.command:
            if variable := _VARIABLE.search(word):
                raise UsageError(f"Task Scheduler would take {variable[0]} in {word} for a variable. Rename it.")
        program, arguments = escape(job.command[0]), escape(list2cmdline(job.command[1:]))
        return {str(_copy()): _TASK.format(description=DESCRIPTION, at=job.at, program=program, arguments=arguments)}

    def install(self, job: Job) -> None:
        text, draft = self.definition(job)[str(_copy())], _copy().with_suffix(".new.xml")
        draft.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(text, encoding="utf-16")
        try:
            run("schtasks", "/Create", "/TN", _task_name(), "/XML", str(draft), "/F")
            draft.replace(_copy())
        finally:
            draft.unlink(missing_ok=True)

    def has_job(self) -> bool:
        return _copy().exists()

    def read_job(self) -> Job:
        """From the copy, since schtasks prints a task in the console's code page, which not every path fits."""
        with reading(copy := _copy(), ElementTree.ParseError):
            texts = {node.tag.partition("}")[2]: node.text or "" for node in ElementTree.parse(copy).iter()}
            # A Windows path holds no double quote.
            words = re.findall(r'"[^"]*"|\S+', f"{texts['Command']} {texts['Arguments']}")
            return Job(datetime.fromisoformat(texts["StartBoundary"]).time(), tuple(word.strip('"') for word in words))

    def is_active(self) -> bool:
        return _is_registered() and "<Enabled>false<" not in run("schtasks", "/Query", "/TN", _task_name(), "/XML")

    def remove(self) -> None:
        if _is_registered():
            run("schtasks", "/Delete", "/TN", _task_name(), "/F")
        _copy().unlink(missing_ok=True)


def _is_registered() -> bool:
    return succeeds("schtasks", "/Query", "/TN", _task_name())


def _task_name() -> str:
    """All of a machine's users share one set of task names."""
    return f"ccetl-sync-{getpass.getuser()}"


def _copy() -> Path:
    """Not in AppData, where schtasks cannot see what the Store's Python writes."""
    return Path.home() / ".config/ccetl-schedule/ccetl-sync.xml"
