"""One line in the user's crontab. See crontab(5)."""

import re
import shlex
import shutil
from datetime import time

from ccetl.base.errors import CcetlError
from ccetl.jobs.schedule.job import DESCRIPTION, Job
from ccetl.jobs.schedule.scheduler import ProgramError, reading, run

# A file in the home folder, where cron starts, could hide a module. cron mails any output, so only errors are left.
_BEFORE, _AFTER = "cd / && ", " >/dev/null"
_MARK = f" # {DESCRIPTION}"
_HASH = r'''"$(printf '\043')"'''  # BusyBox ends the command at a #, even in quotes.
_MAX_COMMAND_BYTES = 998  # Some crons cut a longer one short without a word.
_NO_CRONTAB = re.compile(r"(?i)no crontab for|^crontab: can't open '[^/']+': No such file")  # The second is BusyBox's.


class Cron:
    name = "cron"
    caveat = "cron skips a night when the machine is off or asleep. On a laptop, choose an --at when it is awake."

    def is_available(self) -> bool:
        return shutil.which("crontab") is not None

    def definition(self, job: Job) -> dict[str, str]:
        command = _BEFORE + " ".join(map(_quoted, job.command)) + _AFTER + _MARK
        if (size := len(command.encode())) > _MAX_COMMAND_BYTES:
            raise CcetlError(
                f"The job's command has {size:,} bytes, and cron takes {_MAX_COMMAND_BYTES}. "
                "Name fewer or shorter sources, such as one folder of links to them."
            )
        return {"crontab": f"{job.at.minute} {job.at.hour} * * * {command}\n"}

    def install(self, job: Job) -> None:
        run("crontab", "-", stdin=_other_lines() + self.definition(job)["crontab"])

    def has_job(self) -> bool:
        return self.is_available() and bool(_own_lines())

    def read_job(self) -> Job:
        with reading("your crontab"):
            minute, hour, _, _, _, command = _own_lines()[0].lstrip("# \t").split(maxsplit=5)
            command = command.rstrip().removeprefix(_BEFORE).removesuffix(_MARK).removesuffix(_AFTER)
            program, *arguments = shlex.split(command.replace(_HASH, "'#'"))
            return Job(time(int(hour), int(minute)), (program, *arguments))

    def is_active(self) -> bool:
        return any(not line.lstrip().startswith("#") for line in _own_lines())

    def remove(self) -> None:
        run("crontab", "-", stdin=_other_lines())


def _lines() -> list[str]:
    """A crontab is written whole, so one that cannot be read must never pass for an empty one."""
    try:
        table = run("crontab", "-l")
    except ProgramError as error:
        if _NO_CRONTAB.search(error.reason):
            return []
        raise CcetlError(f"{error} Your crontab was left as it is.") from error
    return table.removesuffix("\n").split("\n") if table else []


def _is_own(line: str) -> bool:
    return line.rstrip().endswith(_MARK)


def _own_lines() -> list[str]:
    return list(filter(_is_own, _lines()))


def _other_lines() -> str:
    return "".join(f"{line}\n" for line in _lines() if not _is_own(line))


def _quoted(word: str) -> str:
    r"""Crons differ on whether they turn \% into %, and \\ into \. The shell reads this form the same either way.

    So each \% stands outside the quotes, and an empty pair of quotes follows each backslash.
    """
    outside = {"%": r"\%", "#": _HASH}
    return "".join(outside.get(piece) or shlex.quote(piece).replace("\\", "\\''") for piece in re.split("([%#])", word))
