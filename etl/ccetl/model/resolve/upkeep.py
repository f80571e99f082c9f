"""Keeps the cache fit to answer from, for writers and for readers."""

import atexit
import shutil
import tempfile
from pathlib import Path

from ccetl.base.errors import Warn, message_of
from ccetl.base.wording import behind
from ccetl.model.resolve.freshness import Backlog, backlog_of
from ccetl.model.resolve.news import News
from ccetl.store.cache import Cache
from ccetl.store.folder import WarehouseFolder
from ccetl.store.generation import Generation
from ccetl.store.locking import BUSY, BusyError

# Resolving more than this takes long enough to say so.
_LONG_BACKLOG_BYTES = 50 << 20


def update_cache(
    warehouse: WarehouseFolder,
    warn: Warn | None,
    news: News | None = None,
    draft: Generation | None = None,
    *,
    is_whole: bool = True,
) -> None:
    """Under the lock. `warn` is None for a generation so new that no cache is to be expected."""
    generation = draft or warehouse.generation()
    cache = Cache.of(generation, is_whole=is_whole)
    if backlog := backlog_of(generation, cache):
        _work_off(generation, cache, backlog, warehouse.scratch, warn, news)


def cache_for_reading(warehouse: WarehouseFolder, warn: Warn, *, is_whole: bool = True) -> Cache:
    """One that covers every stored batch, unless a writer is at work, which is then said."""
    generation = warehouse.generation()
    cache = Cache.of(generation, is_whole=is_whole)
    backlog = backlog_of(generation, cache)
    if not backlog:
        return cache
    if warehouse.stand_in:
        return _temporary_cache(warehouse, is_whole=is_whole)
    try:
        with warehouse.lock(warn, waits=backlog.base is None):
            # Another writer may have come between.
            now = warehouse.generation()
            if now.root == generation.root and backlog.still_holds(now, cache):
                _work_off(now, cache, backlog, warehouse.scratch, warn, None)
            else:
                update_cache(warehouse, warn, is_whole=is_whole)
            return Cache.of(now, is_whole=is_whole)
    except BusyError:
        warn(behind(BUSY, cache.committed_at()))
        return cache
    except OSError as error:
        try:
            temporary = _temporary_cache(warehouse, is_whole=is_whole)
        except OSError:
            if not backlog.base:
                raise error from None
            warn(behind(message_of(error).removesuffix("."), cache.committed_at()))
            return cache
        warn(f"{_state(backlog)}, so it was made for this run alone. {message_of(error)}")
        return temporary


def _work_off(
    generation: Generation, cache: Cache, backlog: Backlog, scratch: Path, warn: Warn | None, news: News | None
) -> None:
    from ccetl.model.resolve.job import resolve

    sizes = (part.bytes for batch in backlog.pending for part in generation.parts_of(batch).values())
    is_harmed = backlog.fault and cache.has_been_made()
    if warn and (is_harmed or (cache.is_whole and not news and sum(sizes) > _LONG_BACKLOG_BYTES)):
        warn(f"{_state(backlog)}, so it is being brought up to date from the stored lines.")
    resolve(generation, cache, backlog, scratch, news)


def _temporary_cache(warehouse: WarehouseFolder, *, is_whole: bool) -> Cache:
    from ccetl.model.resolve.job import resolve

    folder = Path(tempfile.mkdtemp(prefix="ccetl-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    generation, cache = warehouse.generation(), Cache(folder / "resolved", is_whole=is_whole)
    resolve(generation, cache, backlog_of(generation, cache), folder / "scratch")
    return cache


def _state(backlog: Backlog) -> str:
    return f"The cache of resolved rows {backlog.fault or 'lacks the latest batches'}"
