"""`ccetl sync`: find the logs, load what is new, and leave a record of how that went."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from datetime import UTC, datetime
from pathlib import Path

from ccetl.archive.scrub import scrub
from ccetl.base.errors import DamageError, Warn, message_of
from ccetl.formats.registry import usual_places
from ccetl.jobs.loading import Load, OnProgress, Summary
from ccetl.jobs.sources import give_label, home_of, sources_in_force, watch_usual_places
from ccetl.jobs.upkeep import finish_writing, mend_markers, prepare_for_writing, remade
from ccetl.model.resolve.news import News
from ccetl.store.default_place import risks_of
from ccetl.store.folder import WarehouseFolder
from ccetl.store.state import LOST_STATE
from ccetl.store.sync_log import SyncRecord, record_sync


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
    record, load = SyncRecord(datetime.now(UTC)), None
    try:
        with warehouse.lock(warn):
            if warehouse.has_lost_state():
                warn(f"{LOST_STATE}. Name any source outside the usual places again, with `ccetl sync PATH`.")
            losses = mend_markers(warehouse, warn)
            generation = prepare_for_writing(warehouse, warn)
            places, are_named = sources_in_force(paths, warehouse), bool(paths or warehouse.config().sources)
            warehouse.remember(home=home_of(warehouse), was_lost=False)
            if not are_named:
                watch_usual_places(warehouse)
            if source:
                give_label(warehouse, places if are_named else usual_places(), source)
            load = Load(warehouse, places, warn, are_named=are_named)
            if not load.is_idle(generation):
                try:
                    load.run(generation, on_progress, jobs)
                except DamageError as error:  # Of a marker, whose cursors `stored.files` has too.
                    warn(f"{error.what}, so the warehouse is being rebuilt.")
                    load.run(remade(warehouse, warn), on_progress, jobs)
            load.summary.errors += losses
            _finish(warehouse, load, warn)
        afterwards(load.summary)
        record.error = " ".join(load.summary.errors) or None
        record.outcome = "ok" if not record.error else "partial" if load.has_logs else "failed"
    except BaseException as error:
        record.outcome = "interrupted" if isinstance(error, KeyboardInterrupt | SystemExit) else "failed"
        record.error = message_of(error)
        raise
    finally:
        for name in ("files", "bytes", "records", "responses", "tool_calls") if load else ():
            setattr(record, name, getattr(load and load.summary, name))
        record.duration_ms = round((datetime.now(UTC) - record.started_at).total_seconds() * 1000)
        # On a full disk this fails too, and must not hide the first error.
        with suppress(OSError) if record.error else nullcontext():
            record_sync(warehouse, record)
    return load.summary


def _finish(warehouse: WarehouseFolder, load: Load, warn: Warn) -> None:
    summary, news = load.summary, News(warehouse.prices, load.start_offsets)
    finish_writing(warehouse, warn, news=news if load.start_offsets else None)
    summary.responses, summary.tool_calls = news.responses, news.tool_calls
    summary.unpriced_models = sorted(news.unpriced_models)
    summary.errors += [] if load.is_damaged else scrub(warehouse, warn)
    load.settle(warehouse.generation())
