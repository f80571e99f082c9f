"""`ccetl sync`: find the logs, load what is new, and leave a record of how that went."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from datetime import UTC, datetime
from pathlib import Path

from ccetl.archive.scrub import scrub
from ccetl.archive.structure import marker_damage, structural_damage
from ccetl.base.errors import Warn, message_of
from ccetl.formats.registry import usual_places
from ccetl.jobs.loading import Load, OnProgress, Summary, kept_out_remark
from ccetl.jobs.sources import LOST_FACTS, give_label, home_of, sources_in_force, watch_usual_places
from ccetl.jobs.writing import Writer, writing
from ccetl.model.resolve.news import News
from ccetl.store.default_place import risks_of
from ccetl.store.facts import read_facts
from ccetl.store.folder import WarehouseFolder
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
        if read_facts(warehouse.root) is None:
            warn(f"{LOST_FACTS}. Name any source outside the usual places again, with `ccetl sync PATH`.")
    for risk in risks_of(warehouse.root):
        warn(risk)
    record, load, losses = SyncRecord(datetime.now(UTC)), None, list[str]()
    try:
        with writing(warehouse, warn, on_loss=losses.append) as writer:
            places, are_named = sources_in_force(paths, warehouse), bool(paths or warehouse.config().sources)
            warehouse.remember(home=home_of(warehouse))
            if not are_named:
                watch_usual_places(warehouse)
            if source:
                give_label(warehouse, places if are_named else usual_places(), source)
            writer.tidy()
            load = Load(warehouse, places, warn, are_named=are_named)
            # Damage is looked for first, while the client may still have the logs that can mend it.
            if scrub(warehouse, warn) or (not load.is_idle(writer.generation) and _seems_damaged(writer)):
                writer.repair()
            if not load.is_idle(writer.generation):
                load.run(writer.generation, on_progress, jobs)
            if remark := kept_out_remark(load.summary):
                warn(remark)
            _publish(writer, load)
            load.summary.errors += dict.fromkeys(losses)
            load.settle(writer.generation)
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


def _seems_damaged(writer: Writer) -> bool:
    """Goes by the markers and the sizes of the parts, which is quick enough for every load."""
    generation = writer.generation
    return bool(
        marker_damage(generation, is_thorough=True) or next(structural_damage(generation, is_thorough=False), None)
    )


def _publish(writer: Writer, load: Load) -> None:
    summary, news = load.summary, News(writer.warehouse.prices, load.start_offsets)
    writer.publish(news if load.start_offsets else None)
    summary.responses, summary.tool_calls = news.responses, news.tool_calls
    summary.unpriced_models = sorted(news.unpriced_models)
