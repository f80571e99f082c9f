"""What ccetl has written outside the warehouse. `forget` names it, since it cannot reach into it."""

import os
import tempfile
from pathlib import Path
from typing import Literal

from ccetl.base.errors import Warn
from ccetl.store import disk
from ccetl.store.folder import WarehouseFolder


def remember(warehouse: WarehouseFolder, kind: Literal["exports", "pages"], place: str, warn: Warn) -> None:
    if place in getattr(warehouse.state(), kind) or not warehouse.generation_folders():
        return
    try:
        with warehouse.lock(warn):
            warehouse.remember(**{kind: sorted({*getattr(warehouse.state(), kind), place})})
    except OSError:
        warn(f"{warehouse.root} cannot be written to, so `ccetl forget` will not name {place}.")


def write_privately(path: Path, content: bytes) -> None:
    """As a new file, since others may have an earlier one open."""
    descriptor, draft = tempfile.mkstemp(prefix=".ccetl-", dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
        disk.rename(Path(draft), path)
    finally:
        disk.delete(Path(draft))
