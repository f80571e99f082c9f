"""`ccetl sync`: find the logs, load what is new, and leave a record of how that went."""

import os
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from xxhash import xxh3_128_hexdigest

from ccetl.archive.patrol import patrol
from ccetl.archive.structure import structural_damage
from ccetl.base.config import Config
from ccetl.base.errors import DamageError, Warn, message_of
from ccetl.base.host.paths import real_path
from ccetl.base.wording import counted
from ccetl.formats.registry import explain_no_logs, usual_places
from ccetl.ingest.discover import Listing, list_files
from ccetl.ingest.load.exclusion import excluded_files
from ccetl.ingest.load.plan import Plan, Planner
from ccetl.ingest.load.tally import Tally
from ccetl.ingest.load.workers import DEFAULT_JOBS, run_tasks
from ccetl.jobs.upkeep import finish_writing, prepare_for_writing
from ccetl.model.resolve.news import News
from ccetl.store.cursor import Cursor
from ccetl.store.default_place import risks_of
from ccetl.store.folder import WarehouseFolder
from ccetl.store.generation import Generation
from ccetl.store.location import limit_readings
from ccetl.store.state import Skipped
from ccetl.store.sync_log import SyncRecord, record_sync

OnProgress = Callable[[int, int], None]  # Bytes done, and bytes in all.


@dataclass
class Summary:
    """What one sync did. `sync --json` prints these fields."""

    files: int = 0
    bytes: int = 0
    records: int = 0
    responses: int = 0
    tool_calls: int = 0
    malformed: int = 0
    repaired: int = 0
    oversized: int = 0
    unknown_types: dict[str, int] = field(default_factory=dict)
    unpriced_models: list[str] = field(default_factory=list)
    other_files: int = 0
    excluded_files: int = 0
    not_logs: dict[str, str] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)


def sources_in_force(paths: Sequence[Path], config: Config) -> list[Path]:
    return [Path(os.path.expanduser(path)).absolute() for path in paths or config.sources or usual_places()]


def sync(
    warehouse: WarehouseFolder,
    paths: Sequence[Path] = (),
    *,
    source: str | None = None,
    jobs: int | None = None,
    warn: Warn = lambda message: None,
    on_progress: OnProgress = lambda done, total: None,
    afterwards: Callable[[Summary], None] = lambda summary: None,
) -> Summary:
    """Errors that left other files loadable are in the summary, and the others are raised.

    `afterwards` runs outside the lock, and any errors that it adds to the summary count for this sync.
    """
    warehouse.make_folder()
    if warehouse.generation_folders():
        warehouse.generation()  # A newer format is refused before anything is touched.
    for risk in risks_of(warehouse.root):
        warn(risk)
    record, job = SyncRecord(datetime.now(UTC)), _Sync(warehouse, warn, on_progress)
    try:
        with warehouse.lock(warn):
            job.run(paths, source, jobs or DEFAULT_JOBS)
        afterwards(job.summary)
        record.error = " ".join(job.summary.errors) or None
        record.outcome = "ok" if not record.error else "partial" if job.has_logs else "failed"
    except BaseException as error:
        record.outcome = "interrupted" if isinstance(error, KeyboardInterrupt) else "failed"
        record.error = message_of(error)
        raise
    finally:
        job.count()
        for name in ("files", "bytes", "records", "responses", "tool_calls"):
            setattr(record, name, getattr(job.summary, name))
        record.duration_ms = round((datetime.now(UTC) - record.started_at).total_seconds() * 1000)
        # On a full disk this fails too, and must not hide the first error.
        with suppress(OSError) if record.error else nullcontext():
            record_sync(warehouse, record)
    return job.summary


class _Sync:
    def __init__(self, warehouse: WarehouseFolder, warn: Warn, on_progress: OnProgress) -> None:
        self.summary, self.has_logs = Summary(), False
        self._warehouse, self._warn, self._on_progress = warehouse, warn, on_progress
        self._tally, self._is_damaged = Tally(), False
        self._start_offsets: dict[int, int] = {}

    def run(self, paths: Sequence[Path], source: str | None, jobs: int) -> None:
        warehouse = self._warehouse
        generation = prepare_for_writing(warehouse, self._warn)
        # The listing and the cursors are gone by the time that resolving needs the memory.
        settled = self._load_what_is_new(generation, paths, source, jobs)
        news = News(warehouse.prices, self._start_offsets)
        finish_writing(warehouse, self._warn, news=news if self._start_offsets else None)
        self.summary.responses, self.summary.tool_calls = news.responses, news.tool_calls
        self.summary.unpriced_models = sorted(news.unpriced_models)
        self.summary.errors += [] if self._is_damaged else patrol(warehouse, self._warn)
        if settled and not self.summary.errors:
            inputs, skipped = settled
            warehouse.remember(settled={"digest": _with_batches(inputs, generation), "skipped": skipped})

    def _load_what_is_new(
        self, generation: Generation, paths: Sequence[Path], source: str | None, jobs: int
    ) -> tuple[str, Skipped] | None:
        """Returns the inputs' digest and what was skipped, if they are new and leave a next sync nothing to do."""
        warehouse = self._warehouse
        config = warehouse.config()
        listing = list_files(sources_in_force(paths, config), skip=warehouse.root)
        listing.files |= list_files([limit_readings(warehouse.root)], skip=warehouse.root).files
        inputs, settled = _digest_of_inputs(listing, config), warehouse.state().settled
        # Skipping the cursors keeps an idle sync as quick in its tenth year as in its first month.
        if settled and settled["digest"] == _with_batches(inputs, generation):
            self.summary, self.has_logs = Summary(**settled["skipped"]), True
            return None

        cursors = list(generation.cursors().values())
        planner = Planner(cursors, source or warehouse.default_source(), config.exclude, generation.forgotten)
        plan = planner.plan(listing.files.values())
        skipped = Skipped(other_files=plan.other_files, excluded_files=plan.excluded_files, not_logs=plan.not_logs)
        self.summary = Summary(**skipped)
        self._start_offsets = {task.cursor.file_id: task.cursor.offset for task in plan.tasks}
        is_settled = self._check_sources(listing, plan, cursors, are_named=bool(paths or config.sources))
        is_settled &= self._load(plan, generation, jobs)
        for guess in listing.guesses:
            self._warn(guess)
        for path, reason in sorted((listing.unreadable | plan.unreadable).items()):
            self.summary.errors.append(f"Could not read {path}: {reason}.")
        # A nightly job is the only one who looks, and may be in time to load the lost logs again.
        if damage := next(structural_damage(generation, is_thorough=False), None):
            self._is_damaged = True
            self.summary.errors.append(str(DamageError(damage)))
        if stored := excluded_files(config.exclude, cursors):
            self._warn(f"{counted(len(stored), 'file')} of excluded projects were stored before. See `ccetl forget`.")
        return (inputs, skipped) if is_settled else None

    def count(self) -> None:
        tally, summary = self._tally, self.summary
        summary.files, summary.bytes, summary.records = len(tally.file_ids), tally.bytes, tally.records
        summary.malformed, summary.repaired = tally.statuses["malformed"], tally.statuses["repaired"]
        summary.oversized, summary.unknown_types = (
            tally.statuses["oversized"],
            dict(sorted(tally.unknown_types.items())),
        )

    def _load(self, plan: Plan, generation: Generation, jobs: int) -> bool:
        """Returns whether every file was as the plan had seen it."""
        total, is_stale = sum(task.new_bytes for task in plan.tasks), False
        if plan.tasks:
            self._on_progress(0, total)
        for loaded in run_tasks(plan.tasks, self._warehouse.scratch, jobs):
            if loaded.staged:
                generation.commit(loaded.staged)
            self._tally.add(loaded.tally)
            plan.unreadable |= loaded.unreadable
            is_stale |= loaded.is_stale
            self._on_progress(self._tally.bytes, total)
        return not is_stale

    def _check_sources(self, listing: Listing, plan: Plan, cursors: list[Cursor], *, are_named: bool) -> bool:
        """Finding nothing is an error, unless the place has given logs before. Returns whether all have some."""
        known = set(self._warehouse.state().sources)
        barren, emptied = [], []
        for place, paths in listing.paths_by_source.items():
            root = real_path(place)
            if not plan.logs.isdisjoint(paths):
                known.add(root)
                self.has_logs = True
            elif root in known or any(f"{cursor.path}/".startswith(f"{root}/") for cursor in cursors if cursor.is_log):
                emptied.append(place)
            elif root not in listing.unreadable and plan.unreadable.keys().isdisjoint(paths):
                barren.append(place)
        self._warehouse.remember(sources=sorted(known))
        if are_named or not (self.has_logs or emptied):
            self.summary.errors += [explain_no_logs(place) for place in barren]
        if are_named or not self.has_logs:
            for place in emptied:
                self._warn(f"{place} has no logs any more. What was loaded from it is kept.")
            return not emptied
        return True


def _digest_of_inputs(listing: Listing, config: Config) -> str:
    files = list(map(tuple, listing.files.values()))  # Plain tuples print several times faster.
    return xxh3_128_hexdigest(ascii((vars(listing) | {"files": files}, config.exclude)).encode())


def _with_batches(inputs: str, generation: Generation) -> str:
    """Changes whenever a sync could have anything to do."""
    return f"{inputs} {generation.root.name} {generation.live_batches()[-1].last}"
