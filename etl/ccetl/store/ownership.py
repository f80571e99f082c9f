"""Whether a folder is ccetl's to write to. A name proves nothing: other programs have a `runs.jsonl` too."""

import os
import re
from contextlib import suppress
from pathlib import Path

from ccetl.store import checksummed, disk, facts, hints
from ccetl.store.location import STATUS_LINE_FOLDER

LOCK_FILE = "ccetl.lock"
_MADE_BY_HAND = {"config.toml", "prices.csv", "views", STATUS_LINE_FOLDER, "lost+found", "desktop.ini"}
_BATCH_FILE = re.compile(r"\d{8}-\d{8}(\.parquet)?")
_SYNC_RECORD = re.compile(rb'{"started_at":"[^"]+","duration_ms":\d+,"outcome":"[a-z]+","error":|$')
_DRAFT_FOLDER = re.compile(r"[0-9a-f]{16}")


def is_warehouse(root: Path) -> bool:
    """Any one sign is enough, so that a damaged warehouse still counts. Each is a file that only ccetl makes."""
    for name in facts.COPIES:
        if "places" in (checksummed.loads(disk.read(root / name)) or {}):
            return True
    generations = [root / name for name in disk.names_in(root) if name.startswith("gen-")]
    generations += [root / "set-aside" / name for name in disk.names_in(root / "set-aside")]
    listings = (disk.names_in(folder / inner) for folder in generations for inner in ("commits", "data/events"))
    if any(_BATCH_FILE.fullmatch(name) for names in listings for name in names):
        return True
    return "committed" in (checksummed.loads(disk.read(root / hints.FILE_NAME)) or {})


def foreign_names(root: Path) -> list[str]:
    """What keeps a folder that is no warehouse yet from becoming one."""
    names = (name for name in disk.names_in(root) if name not in _MADE_BY_HAND and not name.startswith("."))
    return [name for name in names if not _is_left_by_a_first_sync(root / name)]


def _is_left_by_a_first_sync(path: Path) -> bool:
    """One that was killed before it had written any of the signs, as those of earlier releases could be."""
    if path.name == "scratch" and not path.is_symlink():
        return path.is_dir() and all(map(_DRAFT_FOLDER.fullmatch, os.listdir(path)))
    if path.name == "runs.jsonl":
        with suppress(OSError), path.open("rb") as file:
            return _SYNC_RECORD.match(file.readline(200)) is not None
        return False
    if path.name == facts.OLD_KEY_FILE:
        return re.fullmatch(rb"[0-9a-f]{32}", disk.read(path)) is not None
    return path.name in (LOCK_FILE, "asked") and path.is_file() and not path.stat().st_size
