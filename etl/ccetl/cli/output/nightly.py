"""The nightly job, as `status` and `schedule status` describe it."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ccetl.jobs.schedule.manage import Installed


def in_words(installed: "Installed | None") -> str:
    if installed is None:
        return "not installed. `ccetl schedule install` sets it up."
    when = f"daily at {installed.job.at:%H:%M}, " if installed.job else ""
    return f"{when}in {installed.scheduler}{', but it needs attention' if installed.problems else ''}"


def as_fields(installed: "Installed | None") -> dict[str, object]:
    job = installed.job if installed else None
    return {
        "is_installed": installed is not None,
        "scheduler": installed and installed.scheduler,
        "at": job and f"{job.at:%H:%M}",
        "command": job and job.command,
        "problems": installed.problems if installed else [],
    }
