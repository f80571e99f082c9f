"""What a question does first: it stores the logs that are new, or else says how old its answer is.

It leaves the rest to whoever needs it: resolving to the query, and the catalog, the scrub and exports to a sync. It
is in no record of syncs, so it neither fills that nor hides a nightly job that fails.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ccetl.base.errors import CcetlError, Warn, message_of
from ccetl.base.host.paths import real_path
from ccetl.base.wording import behind, first_few
from ccetl.formats.registry import explain_no_logs
from ccetl.jobs.loading import Load, OnProgress, damaged_records, kept_out_remark
from ccetl.jobs.sources import LOST_FACTS, home_of, is_at_home, own_sources, sources_in_force, watch_usual_places
from ccetl.store.default_place import default_root
from ccetl.store.facts import read_facts
from ccetl.store.folder import WarehouseFolder
from ccetl.store.locking import BUSY, BusyError
from ccetl.store.sync_log import read_sync_log

if TYPE_CHECKING:
    from ccetl.jobs.writing import Writer

_ELSEWHERE = "{} is a copy, has been moved, or was last synced elsewhere, so only `ccetl sync` loads into it"
_NEVER_SYNCED = "Questions load nothing into {} until `ccetl sync` has been run on it"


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
    load = Load(warehouse, own_sources(warehouse), warn=lambda message: None, are_named=False, is_for_a_question=True)
    return load.new_files(warehouse.generation()) if is_at_home(warehouse) else 0


def _loaded_at(warehouse: WarehouseFolder) -> float | None:
    """When a sync or a question last left nothing out."""
    syncs = [sync.started_at.timestamp() for sync in read_sync_log(warehouse) if sync.outcome == "ok"]
    return max(filter(None, [*syncs, warehouse.time_of("asked")]), default=None)


def _load_new(warehouse: WarehouseFolder, warn: Warn, on_progress: OnProgress) -> str | None:
    """Returns why the tables may still lack something."""
    if (facts := read_facts(warehouse.root)) is None:
        return f"{LOST_FACTS}, so nothing is loaded until `ccetl sync`"
    places = own_sources(warehouse)
    if not facts.home and (places or warehouse.root == default_root().resolve()):
        return _NEVER_SYNCED.format(warehouse.root)
    if not places:
        return None
    if not is_at_home(warehouse):
        return _ELSEWHERE.format(warehouse.root)
    for place in warehouse.config().sources:
        if not place.exists() and real_path(place) not in facts.sources:
            warn(f"config.toml lists {place} under `sources`, and there is no such place.")
    # A sync has said what is worth saying of these places, and will say it again.
    load = Load(warehouse, places, warn=lambda message: None, are_named=False, is_for_a_question=True)
    if not load.is_idle(warehouse.generation()):
        from ccetl.jobs.writing import writing

        with writing(warehouse, warn, waits=False) as writer:
            _store(writer, load, warn, on_progress)
    if remark := kept_out_remark(load.summary):
        warn(remark)
    if load.summary.errors:
        return first_few([error.removesuffix(".") for error in load.summary.errors], 1)
    warehouse.note("asked")
    return None


def _start(warehouse: WarehouseFolder, warn: Warn, tell: Callable[[str], None], on_progress: OnProgress) -> None:
    from ccetl.jobs.writing import writing

    places = sources_in_force([], warehouse)
    load = Load(warehouse, places, warn, are_named=False, is_for_a_question=True)
    if not (found := load.places_with_files()):
        looked = " ".join(map(explain_no_logs, places))
        raise CcetlError(f"There are no logs to answer from. {looked} If yours are elsewhere, run `ccetl sync PATH`.")
    warehouse.make_folder()
    tell(
        f"Storing the logs in {first_few(list(map(str, found)), 3)}, whole conversations included, in "
        f"{warehouse.root}. Only you can open it. `ccetl forget` takes things out."
    )
    with writing(warehouse, warn) as writer:
        warehouse.remember(home=home_of(warehouse))
        if not warehouse.config().sources:
            watch_usual_places(warehouse)
        _store(writer, load, warn, on_progress)
    for error in load.summary.errors:
        warn(error)
    warehouse.note("asked")


def _store(writer: "Writer", load: Load, warn: Warn, on_progress: OnProgress) -> None:
    writer.tidy()
    if load.is_idle(generation := writer.generation):  # Another command loaded it all while this one waited.
        return
    load.run(generation, on_progress)
    load.settle(generation)
    if damaged := damaged_records(load.summary):
        warn(f"The new logs have damaged records: {damaged}. They are kept, and marked in events.status.")
