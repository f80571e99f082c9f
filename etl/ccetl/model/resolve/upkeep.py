"""Keeps the cache fit to answer from, for writers and for readers."""

import atexit
import shutil
import tempfile
from pathlib import Path

from ccetl.base.errors import Warn
from ccetl.model.resolve.freshness import Backlog, backlog_of
from ccetl.model.resolve.news import News
from ccetl.store.cache import Cache
from ccetl.store.folder import WarehouseFolder
from ccetl.store.locking import BusyError


def update_cache(warehouse: WarehouseFolder, warn: Warn | None, news: News | None = None) -> None:
    """Under the lock. `warn` is None for a generation so new that no cache is to be expected."""
    generation = warehouse.generation()
    cache = Cache.of(generation)
    backlog = backlog_of(generation, cache)
    if not backlog:
        return
    from ccetl.model.resolve.job import resolve

    if warn and (backlog.fault or not news):
        warn(f"{_state(backlog)}, so it is being brought up to date from the stored lines.")
    resolve(generation, cache, backlog, warehouse.scratch, news)


def cache_for_reading(warehouse: WarehouseFolder, warn: Warn) -> Cache:
    """One that covers every stored batch, unless a writer is at work, which is then said."""
    cache = Cache.of(warehouse.generation())
    backlog = backlog_of(warehouse.generation(), cache)
    if not backlog:
        return cache
    if warehouse.stand_in:
        return _temporary_cache(warehouse)
    try:
        with warehouse.lock(warn, waits=backlog.base is None):
            update_cache(warehouse, warn)
            return Cache.of(warehouse.generation())
    except BusyError:
        warn("Another ccetl is writing to the warehouse. This answer lacks what that one has loaded so far.")
        return cache
    except OSError:
        warn(f"{_state(backlog)}, and {warehouse.root} cannot be written to. It is being made for this run alone.")
        return _temporary_cache(warehouse)


def _temporary_cache(warehouse: WarehouseFolder) -> Cache:
    from ccetl.model.resolve.job import resolve

    folder = Path(tempfile.mkdtemp(prefix="ccetl-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    generation, cache = warehouse.generation(), Cache(folder / "resolved")
    resolve(generation, cache, backlog_of(generation, cache), folder / "scratch")
    return cache


def _state(backlog: Backlog) -> str:
    return f"The cache of resolved rows {backlog.fault or 'lacks the latest batches'}"
