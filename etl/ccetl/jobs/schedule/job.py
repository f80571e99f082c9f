"""The job that every scheduler is given: one command line that needs nothing from its environment."""

import os
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import time
from itertools import pairwise
from pathlib import Path

from ccetl.base.errors import UsageError
from ccetl.base.host.folders import xdg_folder
from ccetl.store.folder import WarehouseFolder

DESCRIPTION = "ccetl nightly sync"
_UNWRITABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Job:
    at: time
    command: tuple[str, ...]

    @property
    def warehouse(self) -> Path | None:
        """None if the command has been edited, and no longer names one."""
        following = dict(pairwise(self.command))
        return Path(following["--warehouse"]) if "--warehouse" in following else None

    @property
    def program(self) -> str:
        return self.command[self.command.index("-m") - 1] if "-m" in self.command else self.command[0]

    @property
    def sources(self) -> list[Path]:
        """Empty if it looks for them at each run."""
        arguments = self.command[self.command.index("sync") :] if "sync" in self.command else ()
        return [
            Path(word) for before, word in pairwise(arguments) if os.path.isabs(word) and not before.startswith("-")
        ]


def sync_job(
    at: time, sources: Sequence[Path], warehouse: WarehouseFolder, export: str | None, label: str | None = None
) -> Job:
    # The interpreter's link stays unresolved: its target is outside the virtual environment, where ccetl is not.
    command = [sys.executable, "-m", "ccetl", "sync", "--warehouse", str(warehouse.root)]
    if export:
        command += ["--export", export]
    if label:
        command += ["--label", label]
    command += map(str, sources)
    settings = xdg_folder("XDG_CONFIG_HOME", ".config")
    if not sources and sys.platform == "linux" and settings != Path.home() / ".config":
        command = ["/usr/bin/env", f"XDG_CONFIG_HOME={settings}", *command]  # Desktop applications' logs are there.
    if word := next(filter(_UNWRITABLE.search, command), None):
        raise UsageError(f"A scheduler cannot hold the path {word!r}, which is not plain text. Rename it.")
    return Job(at, tuple(command))


def time_of_day(text: str) -> time:
    if match := re.fullmatch(r"(\d\d?)(?:[:.]([0-5]\d)(?::00)?)?\s*(?:([ap])\.?m\.?)?", text.strip().lower()):
        hour, minute, half = int(match[1]), int(match[2] or 0), match[3]
        if not half and hour < 24:
            return time(hour, minute)
        if half and 1 <= hour <= 12:
            return time(hour % 12 + 12 * (half == "p"), minute)
    raise UsageError(f"--at cannot read '{text}'. Give a time of day from 00:00 to 23:59, such as 03:30.")
