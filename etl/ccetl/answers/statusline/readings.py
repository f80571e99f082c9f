"""Appends each new reading of a limit to a log in the warehouse, which `formats/status_line/` parses."""

import json
import os
from datetime import UTC, datetime
from pathlib import Path

from ccetl.answers.statusline.given import Limit
from ccetl.store import disk
from ccetl.store.location import limit_readings

_RECENT_BYTES = 64 << 10


def record_changes(root: Path, limits: list[Limit], now: float) -> None:
    """It takes no lock. Terminals that race can each write a reading, and `rate_limits` keeps the first."""
    log = limit_readings(root)
    # An idle terminal goes on showing an old share, so any recent reading counts as known, and not only the last.
    recent = _end_of(log)
    opening = {"type": "limit_reading", "timestamp": datetime.fromtimestamp(now, UTC).isoformat("T", "milliseconds")}
    new = [limit._asdict() for limit in limits if json.dumps(limit._asdict())[1:].encode() not in recent]
    if new and not log.parent.is_dir() and disk.names_in(root):
        from ccetl.store.folder import WarehouseFolder  # Slow to import, and needed only once.

        WarehouseFolder(root).make_folder()  # It refuses a folder that belongs to something else.
    if new:
        disk.make_folder(root)
        disk.make_folder(log.parent)
        disk.append_line(log, "\n".join(json.dumps(opening | reading) for reading in new).encode())


def _end_of(log: Path) -> bytes:
    try:
        with log.open("rb") as file:
            file.seek(max(file.seek(0, os.SEEK_END) - _RECENT_BYTES, 0))
            return file.read()
    except FileNotFoundError:
        return b""
