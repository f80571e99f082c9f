"""What a question does first: it stores the logs that are new, or else says how old its answer is.

It leaves the rest to whoever needs it: resolving to the query, and the catalog, the scrub and exports to a sync. It
is in no record of syncs, so it neither fills that nor hides a nightly job that fails.
"""

from collections.abc import Callable
from contextlib import suppress

from ccetl.base.errors import CcetlError, Warn, message_of
from ccetl.base.host.paths import real_path
from ccetl.base.wording import behind, first_few
from ccetl.formats.registry import explain_no_logs
from ccetl.jobs.loading import Load, OnProgress
from ccetl.jobs.sources import home_of, is_at_home, own_sources, places_left_out, sources_in_force, watch_usual_places
from ccetl.jobs.upkeep import finish_writing, merge_small_batches, note_committed, prepare_for_writing
from ccetl.store.cache import Cache
from ccetl.store.default_place import default_root
from ccetl.store.folder import WarehouseFolder
from ccetl.store.locking import BUSY, BusyError
from ccetl.store.state import LOST_STATE
from ccetl.store.sync_log import read_sync_log

_ELSEWHERE = "{} is a copy, has been moved, or was last synced elsewhere, so only `ccetl sync` loads into it"
_UNRECORDED = "An earlier ccetl did not record whether {} is a copy, so questions load into it only after `ccetl sync`"


def catch_up(warehouse: WarehouseFolder, warn: Warn, tell: Callable[[str], None], on_progress: OnProgress) -> None:
    """Only the default warehouse is made where there is none: any other name may be a slip."""
    if not warehouse.generation_folders():
        if warehouse.root == default_root().resolve():
            _start(warehouse, warn, tell, on_progress)
        return
    warehouse.generation()  # A newer format is refused before anything is touched.
    try:
        reason = _load_new(warehouse, warn, on_progress)
    except BusyError:
        reason = BUSY
    except (OSError, CcetlError) as error:
        reason = f"The newest logs were not loaded. {message_of(error)}"
    if reason:
        warn(behind(reason.removesuffix("."), _loaded_at(warehouse)))


def files_not_loaded(warehouse: WarehouseFolder) -> int:
    """How many new files the next question would store."""
    load = Load(warehouse, own_sources(warehouse), warn=lambda message: None, are_named=False, expects_logs=False)
    return load.new_files(warehouse.generation()) if is_at_home(warehouse) else 0


def _loaded_at(warehouse: WarehouseFolder) -> float | None:
    """When a sync or a question last left nothing out."""
    syncs = [sync.started_at.timestamp() for sync in read_sync_log(warehouse) if sync.outcome == "ok"]
    return max(filter(None, [*syncs, warehouse.asked_at()]), default=None)


def _load_new(warehouse: WarehouseFolder, warn: Warn, on_progress: OnProgress) -> str | None:
    """Returns why the tables may still lack something."""
    if warehouse.has_lost_state():
        return f"{LOST_STATE}, so nothing is loaded until `ccetl sync`"
    if left_out := places_left_out(warehouse):
        warn(f"The logs in {first_few(list(map(str, left_out)), 3)} are in no answer until `ccetl sync` adds them.")
    if not (places := own_sources(warehouse)):
        return None
    if not is_at_home(warehouse):
        return (_ELSEWHERE if warehouse.state().home else _UNRECORDED).format(warehouse.root)
    for place in warehouse.config().sources:
        if not place.exists() and real_path(place) not in warehouse.state().sources:
            warn(f"config.toml lists {place} under `sources`, and there is no such place.")
    # A sync has said what is worth saying of these places, and will say it again.
    load = Load(warehouse, places, warn=lambda message: None, are_named=False, expects_logs=False)
    if not load.is_idle(warehouse.generation()):
        with warehouse.lock(warn, waits=False):
            _store(warehouse, load, warn, on_progress)
    else:
        _tidy(warehouse, warn)
    if load.summary.errors:
        return first_few([error.removesuffix(".") for error in load.summary.errors], 1)
    warehouse.mark_asked()
    return None


def _tidy(warehouse: WarehouseFolder, warn: Warn) -> None:
    """The last loads of a burst cannot delete what they replace, since a query may still be reading it."""
    generation = warehouse.generation()
    with suppress(OSError, BusyError):
        if generation.marked_batches() != generation.live_batches() or Cache.of(generation).expired():
            with warehouse.lock(warn, waits=False):
                prepare_for_writing(warehouse, warn)


def _start(warehouse: WarehouseFolder, warn: Warn, tell: Callable[[str], None], on_progress: OnProgress) -> None:
    places = sources_in_force([], warehouse)
    load = Load(warehouse, places, warn, are_named=False, expects_logs=False)
    if not (found := load.places_with_files()):
        looked = " ".join(map(explain_no_logs, places))
        raise CcetlError(f"There are no logs to answer from. {looked} If yours are elsewhere, run `ccetl sync PATH`.")
    tell(
        f"Storing the logs in {first_few(list(map(str, found)), 3)}, whole conversations included, in "
        f"{warehouse.root}. Only you can open it. `ccetl forget` takes things out."
    )
    warehouse.make_folder()
    with warehouse.lock(warn):
        if not warehouse.config().sources:
            watch_usual_places(warehouse)
        _store(warehouse, load, warn, on_progress)
    for error in load.summary.errors:
        warn(error)
    warehouse.mark_asked()


def _store(warehouse: WarehouseFolder, load: Load, warn: Warn, on_progress: OnProgress) -> None:
    warehouse.remember(home=home_of(warehouse))
    generation = prepare_for_writing(warehouse, warn)
    if len(warehouse.generation_folders()) > 1 and generation.root.name not in warehouse.state().committed:
        finish_writing(warehouse, warn)  # It has just been upgraded, and the old generation has to go.
    # Before the load, while the cache most likely covers them all.
    merge_small_batches(warehouse, generation, warn)
    if not load.is_idle(generation):
        load.run(generation, on_progress)
        note_committed(warehouse, generation)
        load.settle(generation)
