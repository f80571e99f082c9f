"""What a command that only reads does first, so that it never answers from an old format or from a part of the data."""

import atexit
import errno
from dataclasses import replace
from functools import cache
from pathlib import Path

from ccetl.base.errors import Warn
from ccetl.jobs.upkeep import finish_writing, prepare_for_writing
from ccetl.store.folder import WarehouseFolder
from ccetl.store.generation import FORMAT

_READ_ONLY = (errno.EACCES, errno.EPERM, errno.EROFS)


def made_readable(warehouse: WarehouseFolder, warn: Warn) -> WarehouseFolder:
    """The warehouse to read from, which is another only if this one needs work and cannot be written to."""
    generation = warehouse.generation()
    for folder in warehouse.generation_folders()[:-1]:
        if not generation.was_made_from(folder):
            warn(f"No view reads {folder}. `ccetl verify` says whether it holds logs that the tables lack.")
    if generation.format == FORMAT and not (warehouse.lost_markers(generation) or warehouse.half_forgotten()):
        return warehouse
    try:
        with warehouse.lock(warn):
            prepare_for_writing(warehouse, warn)
            finish_writing(warehouse, warn)
    except OSError as error:
        if error.errno not in _READ_ONLY:
            raise
        warn(f"{warehouse.root} needs a rebuild and is read-only, so each command makes a temporary one.")
        return _stand_in(warehouse, generation.root, tuple(generation.marked_batches()))
    return warehouse


@cache
def _stand_in(warehouse: WarehouseFolder, *commit: object) -> WarehouseFolder:
    """It lasts as long as the process, since a copy that stayed would be out of the reach of `forget`."""
    import shutil
    import tempfile

    from ccetl.archive.generations import Draft

    temporary = WarehouseFolder(Path(tempfile.mkdtemp(prefix="ccetl-")))
    atexit.register(shutil.rmtree, temporary.root, ignore_errors=True)
    Draft(warehouse, into=temporary).adopt()
    return replace(warehouse, stand_in=temporary.root)
