"""`ccetl restore --file`: write one text, under the rules that hold for restored logs."""

import os
import tempfile
from pathlib import Path

from ccetl.archive.restore import Restored, _put_in_place
from ccetl.base.errors import UsageError
from ccetl.store.folder import WarehouseFolder


def restore_text(warehouse: WarehouseFolder, folder: Path, name: str, text: str) -> Restored:
    folder, result = Path(os.path.expanduser(folder)).resolve(), Restored()
    if folder.is_relative_to(warehouse.root):
        raise UsageError(f"{folder} is inside the warehouse. Name another folder.")
    if name in ("", "..") or "\0" in name:
        raise UsageError(f"A file cannot be named '{name}', so nothing was written.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".ccetl-", dir=folder) as drafts:
        Path(drafts, "text").write_bytes(text.encode())
        _put_in_place(Path(drafts, "text"), folder, name, result)
    return result
