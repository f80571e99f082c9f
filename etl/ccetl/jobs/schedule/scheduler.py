"""What the four schedulers have in common."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from ccetl.base.errors import CcetlError
from ccetl.jobs.schedule.job import Job

_TIMEOUT_SECONDS = 30


class Scheduler(Protocol):
    name: str
    caveat: str  # When it does not run the job.

    def is_available(self) -> bool: ...

    def definition(self, job: Job) -> dict[str, str]:
        """What `install` writes, by the place where it goes."""

    def install(self, job: Job) -> None:
        """Takes the place of ccetl's earlier job, if there is one."""

    def has_job(self) -> bool: ...

    def read_job(self) -> Job:
        """From the definition itself, so that it is true after an edit by hand."""

    def is_active(self) -> bool: ...

    def remove(self) -> None: ...


class ProgramError(CcetlError):
    def __init__(self, command: tuple[str, ...], reason: str) -> None:
        super().__init__(f"`{' '.join(command)}` failed: {reason.rstrip('.')}.")
        self.reason = reason


def run(*command: str, stdin: str = "") -> str:
    """A program's output. Bytes that are not text survive the way back in, as another job's may have to."""
    program = shutil.which(command[0])
    if program is None:
        raise ProgramError(command, f"{command[0]} is not on the PATH")
    try:
        done = subprocess.run(
            [program, *command[1:]],
            input=stdin.encode(errors="surrogateescape"),
            capture_output=True,
            env=os.environ | {"LC_ALL": "C"},  # Its complaints are read, so they must not be translated.
            timeout=_TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise ProgramError(command, f"no answer in {_TIMEOUT_SECONDS} seconds") from None
    if done.returncode:
        raise ProgramError(command, done.stderr.decode(errors="replace").strip() or f"exit code {done.returncode}")
    return done.stdout.decode(errors="surrogateescape")


def succeeds(*command: str) -> bool:
    try:
        run(*command)
    except ProgramError:
        return False
    return True


@contextmanager
def reading(place: object, *errors: type[Exception]) -> Iterator[None]:
    errors += (ValueError, LookupError, TypeError, OSError)
    try:
        yield
    except errors as error:
        raise CcetlError(
            f"The job in {place} is not as ccetl wrote it. `ccetl schedule install` writes it again."
        ) from error
