"""What a command that only reads does first, so that it never answers from an old format or from a part of the data."""

import atexit
import errno
from dataclasses import replace
from pathlib import Path

from ccetl.base.errors import NO_ROOM, Warn, message_of
from ccetl.jobs.upkeep import finish_writing, prepare_for_writing, remade
from ccetl.store.folder import WarehouseFolder
from ccetl.store.generation import FORMAT, Generation

_READ_ONLY = (errno.EACCES, errno.EPERM, errno.EROFS)
_stand_ins: dict[object, WarehouseFolder] = {}


def made_readable(warehouse: WarehouseFolder, warn: Warn) -> WarehouseFolder:
    """The warehouse to read from, which is another only if this one needs work and cannot be written to."""
    generation = warehouse.generation()
    for folder in warehouse.generation_folders()[:-1]:
        if not generation.was_made_from(folder) or Generation(folder).format < generation.format:
            warn(f"No view reads {folder}. `ccetl verify` says whether it holds logs that the tables lack.")
    if _is_readable(warehouse) and not warehouse.half_forgotten():
        return warehouse
    try:
        with warehouse.lock(warn):
            prepare_for_writing(warehouse, warn)
            finish_writing(warehouse, warn)
    except OSError as error:
        if error.errno not in (*_READ_ONLY, *NO_ROOM):
            raise
        if _is_readable(warehouse):
            warn(f"The warehouse could not be tidied, which `ccetl sync` will do. {message_of(error)}")
            return warehouse
        warn(f"{warehouse.root} needs a rebuild and cannot be written to, so each command makes a temporary one.")
        commit = warehouse, generation.root, tuple(generation.marked_batches())
        if commit not in _stand_ins:
            _stand_ins[commit] = _stand_in(warehouse, warn)
        return _stand_ins[commit]
    return warehouse


def _is_readable(warehouse: WarehouseFolder) -> bool:
    generation = warehouse.generation()
    return generation.format == FORMAT and not warehouse.lost_markers(generation)


def _stand_in(warehouse: WarehouseFolder, warn: Warn) -> WarehouseFolder:
    """It lasts as long as the process, since a copy that stayed would be out of the reach of `forget`."""
    import shutil
    import tempfile

    temporary = WarehouseFolder(Path(tempfile.mkdtemp(prefix="ccetl-")))
    atexit.register(shutil.rmtree, temporary.root, ignore_errors=True)
    remade(warehouse, warn, into=temporary)
    return replace(warehouse, stand_in=temporary.root)
