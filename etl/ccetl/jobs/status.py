"""`ccetl status`: what a warehouse holds, what it lacks, and whether it is being refreshed. It changes nothing."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from ccetl.archive.leftovers import LeftoverCopy
from ccetl.archive.proof import holds_more
from ccetl.archive.scrub import last_checked
from ccetl.archive.structure import WAY_BACK, structural_damage, unread_in
from ccetl.base.config import Config
from ccetl.base.errors import CcetlError, DamageError, message_of
from ccetl.base.host.paths import real_path
from ccetl.base.wording import age_in_words
from ccetl.formats.registry import CLIENTS, usual_places
from ccetl.ingest.discover import list_files
from ccetl.ingest.load.plan import Planner
from ccetl.jobs.readiness import made_ready
from ccetl.jobs.schedule import manage
from ccetl.jobs.schedule.job import Job
from ccetl.jobs.schedule.sources import places_read_by
from ccetl.jobs.sources import own_sources, sources_in_force
from ccetl.model.query.catalog import catalog_damage
from ccetl.model.query.commit_tables import CommitTables
from ccetl.model.query.database import Database
from ccetl.store.cursor import Cursor
from ccetl.store.default_place import risks_of
from ccetl.store.folder import WarehouseFolder
from ccetl.store.forgotten import Forgotten
from ccetl.store.generation import FORMAT
from ccetl.store.sync_log import SyncRecord, read_sync_log

SYNCS_SHOWN = 5
_SPAN = "select min(started_at), max(ended_at), count(*) from resolved.sessions"  # It needs no setting.


@dataclass
class Source:
    path: str
    logs: int
    unloaded_bytes: int


@dataclass
class Status:
    """`status --json` prints these fields. None stands for what could not be found out."""

    warehouse: Path
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    first_ts: datetime | None = None
    last_ts: datetime | None = None
    sessions: int | None = None
    files: int | None = None
    log_bytes: int | None = None
    disk_bytes: int = 0
    sources: list[Source] = field(default_factory=list)
    pending_bytes: int | None = None  # The sum of the next two.
    unloaded_bytes: int | None = None
    unfinished_bytes: int | None = None
    last_good_sync: datetime | None = None
    runs: list[SyncRecord] = field(default_factory=list)  # Newest first.
    schedule: manage.Installed | None = None
    checked_at: datetime | None = None  # Every part has been found sound since then.


def status_of(warehouse: WarehouseFolder, max_age: timedelta) -> Status:
    """Each part is looked at by itself, so that one fault does not hide the rest."""
    status = Status(warehouse.root, notes=risks_of(warehouse.root), disk_bytes=_disk_bytes(warehouse.root))
    config, stored = None, None
    with _reporting(status):
        config = warehouse.config()
    with _reporting(status):
        stored = _read_store(status, warehouse)
    if stored:
        with _reporting(status):
            _read_safety(status, warehouse)
    job = _read_schedule(status, warehouse)
    with _reporting(status):
        _read_syncs(status, warehouse, max_age)
    if config and stored:
        with _reporting(status):
            _read_sources(status, warehouse, config, job, *stored)
    return status


@contextmanager
def _reporting(status: Status) -> Iterator[None]:
    try:
        yield
    except (CcetlError, OSError) as error:
        status.problems.append(message_of(error))


def _read_store(status: Status, warehouse: WarehouseFolder) -> tuple[list[Cursor], Forgotten]:
    generation = warehouse.generation()
    if damage := next(structural_damage(generation, is_thorough=False), None):
        raise DamageError(damage)
    cursors = list(generation.cursors().values())
    status.files, status.log_bytes = len(cursors), sum(cursor.size for cursor in cursors)
    if generation.format < FORMAT:
        status.notes.append("The warehouse has an older format. The next sync upgrades it.")
    elif not (warehouse.lost_markers(generation) or warehouse.half_forgotten()):  # These are reported, and left.
        _read_span(status, warehouse)
    return cursors, generation.forgotten


def _read_span(status: Status, warehouse: WarehouseFolder) -> None:
    with _reporting(status):
        tables = CommitTables(*made_ready(warehouse, status.notes.append))
        with Database(warehouse, timezone="UTC", tables=tables) as database:
            status.first_ts, status.last_ts, status.sessions = database.rows(_SPAN)[0].values()


def _read_safety(status: Status, warehouse: WarehouseFolder) -> None:
    generation = warehouse.generation()
    scrubbed = last_checked(warehouse, generation)
    if checked_at := max(scrubbed["all_at"] if scrubbed else 0, warehouse.time_of("verified") or 0):
        status.checked_at = datetime.fromtimestamp(min(checked_at, time.time()), UTC)
    if damage := catalog_damage(warehouse):
        status.problems.append(damage)
    status.problems += [f"{unread}. {WAY_BACK}" for unread in unread_in(warehouse, generation)]
    for folder in warehouse.half_forgotten():
        status.problems.append(f"{folder} still holds what was forgotten. Run `ccetl sync` to delete it.")
    for folder in warehouse.side_folders():
        if folder not in warehouse.generation_folders():
            status.notes.append(f"No view reads {folder}. `ccetl verify` says whether it holds more than the tables.")
        elif folder != generation.root and holds_more(LeftoverCopy(folder), generation):
            status.problems.append(f"{folder} holds what {generation.root.name} lacks. {WAY_BACK}")


def _read_syncs(status: Status, warehouse: WarehouseFolder, max_age: timedelta) -> None:
    syncs = read_sync_log(warehouse)[::-1]
    status.runs = syncs[:SYNCS_SHOWN]
    status.last_good_sync = next((sync.started_at for sync in syncs if sync.outcome == "ok"), None)
    if syncs and syncs[0].outcome != "ok":
        status.problems.append(f"The last sync ended as {syncs[0].outcome}: {syncs[0].error}")
    # Where no job is meant to run, questions can keep a warehouse current. They must not cover for one that is.
    asked_at = warehouse.time_of("asked")
    if asked_at and not status.schedule and time.time() - asked_at <= max_age.total_seconds():
        if not status.last_good_sync or datetime.now(UTC) - status.last_good_sync > max_age:
            status.notes.append("Only questions have loaded logs lately. `ccetl schedule install` syncs every night.")
    elif status.last_good_sync is None:
        if warehouse.generation_folders():
            status.problems.append("No sync has succeeded yet. Run `ccetl sync`.")
    elif (age := datetime.now(UTC) - status.last_good_sync) > max_age:
        deleting = [client for client in CLIENTS.values() if client.days_kept]
        risks = "".join(f", and {client.title} deletes logs after {client.days_kept} days" for client in deleting)
        status.problems.append(f"The last good sync was {age_in_words(age)} ago{risks}. Run `ccetl sync`.")


def _read_schedule(status: Status, warehouse: WarehouseFolder) -> Job | None:
    installed = manage.find(status.notes.append)
    if installed is None:
        return None
    if installed.job and installed.job.warehouse not in (warehouse.root, None):
        status.notes.append(f"The nightly job refreshes another warehouse, {installed.job.warehouse}.")
        return None
    status.schedule = installed
    status.problems += installed.problems
    return installed.job


def _read_sources(
    status: Status,
    warehouse: WarehouseFolder,
    config: Config,
    job: Job | None,
    cursors: list[Cursor],
    forgotten: Forgotten,
) -> None:
    scheduled = places_read_by(job, warehouse) if job else []
    listing = list_files(_places(warehouse, scheduled), skip=warehouse.root)
    plan = Planner(cursors, "", config.exclude, forgotten).plan(listing.files.values())
    new_bytes = {task.cursor.path: task.new_bytes for task in plan.tasks}
    status.unloaded_bytes = sum(new_bytes.values())
    status.unfinished_bytes = sum(cursor.size - cursor.offset for cursor in cursors if cursor.is_current)
    status.pending_bytes = status.unloaded_bytes + status.unfinished_bytes
    for path, reason in sorted((listing.unreadable | plan.unreadable).items()):
        status.problems.append(f"Cannot read {path}: {reason}.")

    reached = {path for place in scheduled for path in listing.paths_by_source[Path(real_path(place))]}
    for place, paths in listing.paths_by_source.items():
        logs = plan.logs.intersection(paths)
        status.sources.append(Source(str(place), len(logs), sum(new_bytes.get(path, 0) for path in set(paths))))
        if scheduled and logs - reached:
            status.notes.append(f"The nightly job does not read {place}. To add it, run `ccetl schedule install`.")


def _places(warehouse: WarehouseFolder, scheduled: list[Path]) -> list[Path]:
    """What a plain sync or the nightly job would read. The usual places count unless this is for other logs."""
    places = [*own_sources(warehouse), *scheduled]
    if not places or not set(map(real_path, usual_places())).isdisjoint(map(real_path, places)):
        places += sources_in_force([], warehouse)
    known = {*warehouse.facts().sources, *map(real_path, warehouse.config().sources)}
    return [Path(place) for place in dict.fromkeys(map(real_path, places)) if place in known or os.path.exists(place)]


def _disk_bytes(root: Path) -> int:
    total = 0
    for folder, _, names in os.walk(root):
        for name in names:
            with suppress(OSError):  # A sync may be deleting it.
                total += os.path.getsize(os.path.join(folder, name))
    return total
