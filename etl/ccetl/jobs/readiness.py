"""What a command that only reads does first, so that it never answers from an old format or from part of the data."""

import atexit
import errno
from dataclasses import replace
from functools import cache
from pathlib import Path

from ccetl.base.errors import NO_ROOM, Warn, message_of
from ccetl.base.wording import behind
from ccetl.model.query.versions import cache_in
from ccetl.model.resolve.freshness import backlog_of
from ccetl.store.cache import Cache
from ccetl.store.folder import WarehouseFolder
from ccetl.store.generation import FORMAT, Generation
from ccetl.store.locking import BUSY, BusyError

_CANNOT_WRITE = (errno.EACCES, errno.EPERM, errno.EROFS, *NO_ROOM)


def made_ready(warehouse: WarehouseFolder, warn: Warn, *, only_spending: bool = False) -> tuple[WarehouseFolder, Cache]:
    """The warehouse to read, and a cache that covers all its batches. Where that cannot be had, it says so."""
    generation = warehouse.generation()
    for folder in warehouse.generation_folders()[:-1]:
        if not generation.was_made_from(folder) or Generation(folder).format < generation.format:
            warn(f"No view reads {folder}. `ccetl verify` says whether it holds logs that the tables lack.")
    cache = cache_in(generation.root, only_spending=only_spending)
    backlog = backlog_of(generation, cache) if _is_readable(warehouse) else None
    if backlog is not None and not backlog and not warehouse.half_forgotten():
        return warehouse, cache
    from ccetl.jobs.writing import writing

    can_answer = backlog is not None and backlog.base is not None
    try:
        with writing(warehouse, warn, waits=not can_answer) as writer:
            writer.resolve(cache := cache_in(writer.generation.root, only_spending=only_spending), backlog)
            if not only_spending and cache.other_versions():
                writer.publish()  # The shell's views still read what another version of ccetl resolved.
        return warehouse, cache
    except BusyError:
        reason = BUSY
    except OSError as error:
        if error.errno not in _CANNOT_WRITE:
            raise
        reason = message_of(error).removesuffix(".")
        try:
            ready = _made_elsewhere(warehouse, warn, only_spending=only_spending)
        except OSError:
            if not can_answer:
                raise error from None
        else:
            warn(f"The warehouse could not be brought up to date, so that was done for this run alone. {reason}.")
            return ready
    if backlog:
        warn(behind(reason, cache.committed_at()))
    return warehouse, cache


def _is_readable(warehouse: WarehouseFolder) -> bool:
    generation = warehouse.generation()
    return generation.format == FORMAT and not warehouse.lost_markers(generation)


def _made_elsewhere(warehouse: WarehouseFolder, warn: Warn, *, only_spending: bool) -> tuple[WarehouseFolder, Cache]:
    """In a temporary folder: the cache, and also a new generation if the present one cannot be read as it is."""
    from ccetl.archive.generations import NextGeneration
    from ccetl.jobs.writing import resolve_backlog

    generation = warehouse.generation()
    temporary = WarehouseFolder(_temporary_folder(generation.root, tuple(generation.marked_batches())))
    if not _is_readable(warehouse):
        if not temporary.generation_folders():
            draft = NextGeneration(warehouse, into=temporary)
            for loss in draft.losses:
                warn(f"{loss}. Answers lack that much. See `ccetl verify`.")
            draft.adopt(accept_loss=True)
        warehouse = replace(warehouse, temporary=temporary.root)
    cache = cache_in((temporary.generation_folders() or [temporary.root])[-1], only_spending=only_spending)
    resolve_backlog(warehouse.generation(), cache, temporary.scratch)
    return warehouse, cache


@cache
def _temporary_folder(*commit: object) -> Path:
    """One for each commit. It lasts only as long as the process, since `forget` could not reach a copy that stayed."""
    import shutil
    import tempfile

    folder = Path(tempfile.mkdtemp(prefix="ccetl-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
