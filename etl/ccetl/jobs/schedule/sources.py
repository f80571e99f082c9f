"""Which sources a job names. With none, it reads what a plain `ccetl sync` would that night."""

import os
from collections.abc import Sequence
from pathlib import Path

from ccetl.base.errors import CcetlError, Warn
from ccetl.base.host.paths import native, real_path
from ccetl.formats.client import Client
from ccetl.formats.registry import CLIENTS, explain_no_logs
from ccetl.ingest.discover import list_files
from ccetl.ingest.load.plan import Planner
from ccetl.jobs.schedule.job import Job
from ccetl.store.folder import WarehouseFolder
from ccetl.store.forgotten import Forgotten


def sources_to_name(places: Sequence[Path], warehouse: WarehouseFolder, warn: Warn, *, are_typed: bool) -> list[Path]:
    """`places` are those in force now. A job names them only if it could not find them by itself."""
    known, are_configured = warehouse.facts().sources, bool(warehouse.config().sources)
    barren = [place for place in places if real_path(place) not in known and not _holds_a_log(place, warehouse)]
    if are_typed or are_configured:
        if missing := next((place for place in barren if not place.exists()), None):
            raise CcetlError(f"{explain_no_logs(missing)} Nothing was installed.")
        failing, named = barren, list(places) if are_typed else []
    else:
        fruitful = [place for place in places if place not in barren]
        fruitful = [place for place in fruitful if set(fruitful).isdisjoint(place.parents)]
        failing = [] if fruitful else list(places[:1])
        # A scheduler lacks the shell's variables. And sync fails on a named place that has never given a log.
        named = fruitful + failing if any(map(_is_moved, CLIENTS.values())) else []
        for place in barren:
            if named and place not in named and not _is_default(place):
                warn(f"{explain_no_logs(place)} It is left out of the job.")
    for place in failing:
        warn(f"{explain_no_logs(place)} The job will fail until there is a log.")
    return list(dict.fromkeys(named))


def _is_moved(client: Client) -> bool:
    """Whether a variable has it keep its logs elsewhere, or in fewer places, than a scheduler would look."""
    configured = client.configured_places()
    return bool(configured) and (configured != client.default_places() or bool(client.session_roots()))


def _is_default(place: Path) -> bool:
    return any(place in client.default_places() for client in CLIENTS.values() if not _is_moved(client))


def places_read_by(job: Job, warehouse: WarehouseFolder) -> list[Path]:
    usual = (place for client in CLIENTS.values() for place in client.default_places())
    found = [place for place in (*usual, *map(Path, warehouse.facts().sources)) if os.path.exists(native(place))]
    return job.sources or list(warehouse.config().sources) or found


def _holds_a_log(place: Path, warehouse: WarehouseFolder) -> bool:
    planner = Planner((), "", (), Forgotten())
    return any(planner.plan([found]).logs for found in list_files([place], skip=warehouse.root).files.values())
