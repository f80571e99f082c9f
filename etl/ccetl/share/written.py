"""What ccetl has written outside the warehouse. `forget` names it, since it cannot reach into it."""

import os
import secrets
import shutil
from functools import partial
from pathlib import Path
from typing import Literal

from ccetl.base.errors import Warn
from ccetl.store import disk
from ccetl.store.folder import WarehouseFolder


def remember(warehouse: WarehouseFolder, kind: Literal["exports", "pages"], place: str, warn: Warn) -> None:
    if place in getattr(warehouse.facts(), kind) or not warehouse.generation_folders():
        return
    try:
        with warehouse.lock(warn):
            warehouse.remember(**{kind: sorted({*getattr(warehouse.facts(), kind), place})})
    except OSError:
        warn(f"{warehouse.root} cannot be written to, so `ccetl forget` will not name {place}.")


def write_whole(path: Path, content: bytes, *, is_private: bool) -> None:
    """As a new file, since others may have an earlier one open, and a failed write must leave that as it was."""
    draft = path.with_name(f".ccetl-{secrets.token_hex(4)}")
    try:
        with open(draft, "xb", opener=partial(os.open, mode=0o600 if is_private else 0o666)) as file:
            file.write(content)
        if path.exists() and not is_private:
            shutil.copymode(path, draft)
        disk.rename(draft, path)
    finally:
        disk.delete(draft)
