"""Keeps a user to one job, whichever scheduler holds it."""

import shutil
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field

from ccetl.base.errors import CcetlError, Warn
from ccetl.jobs.schedule.cron import Cron
from ccetl.jobs.schedule.job import Job
from ccetl.jobs.schedule.launchd import Launchd
from ccetl.jobs.schedule.scheduler import Scheduler
from ccetl.jobs.schedule.systemd import Systemd
from ccetl.jobs.schedule.windows import TaskScheduler

_ALL: tuple[Scheduler, ...] = (Systemd(), Launchd(), TaskScheduler(), Cron())
SCHEDULERS = {scheduler.name: scheduler for scheduler in _ALL}
_NATIVE = {"darwin": ["launchd"], "win32": ["windows"]}


@dataclass
class Installed:
    scheduler: str
    job: Job | None = None  # None if its definition cannot be read.
    problems: list[str] = field(default_factory=list)


def candidates(name: str | None) -> list[Scheduler]:
    """The one that is named, else the platform's own, best first."""
    return [SCHEDULERS[name] for name in ([name] if name else _NATIVE.get(sys.platform, ["systemd", "cron"]))]


def install(scheduler: Scheduler, job: Job, warn: Warn) -> None:
    earlier = find(lambda unreadable: None)
    scheduler.install(job)
    for other in _holders((other for other in _ALL if other is not scheduler), warn):
        other.remove()
    if earlier and earlier.job and earlier.job.warehouse != job.warehouse:
        warn(f"This replaces the job for {earlier.job.warehouse}, which is no longer refreshed.")


def remove(warn: Warn) -> list[str]:
    """Returns the names of the schedulers that had the job."""
    unreadable: list[str] = []
    holders = _holders(_ALL, unreadable.append)
    if unreadable and not holders:
        raise CcetlError(" ".join(unreadable))
    for scheduler in holders:
        scheduler.remove()
    for message in unreadable:
        warn(message)
    return [scheduler.name for scheduler in holders]


def find(warn: Warn) -> Installed | None:
    """The job, and whatever would keep it from running."""
    if not (holders := _holders(_ALL, warn)):
        return None
    scheduler, mend = holders[0], "Run `ccetl schedule install` again."
    installed = Installed(scheduler.name)
    try:
        installed.job = scheduler.read_job()
        if not scheduler.is_active():
            installed.problems.append(f"The nightly job is switched off in {scheduler.name}. {mend}")
        if not shutil.which(program := installed.job.program):
            installed.problems.append(f"The nightly job runs {program}, which is gone. {mend}")
    except CcetlError as error:
        installed.problems.append(str(error))
    return installed


def _holders(schedulers: Iterable[Scheduler], warn: Warn) -> list[Scheduler]:
    holders = []
    for scheduler in schedulers:
        try:
            if scheduler.has_job():
                holders.append(scheduler)
        except CcetlError as error:
            warn(f"Could not look for a job in {scheduler.name}. {error}")
    return holders
