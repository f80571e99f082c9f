"""`ccetl status`."""

from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, datetime, timedelta, tzinfo
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from ccetl.base.errors import CcetlError
from ccetl.base.wording import age_in_words, counted
from ccetl.cli.options import JsonOption, WarehouseOption
from ccetl.cli.output import nightly
from ccetl.cli.output.terminal import say, size_in_words, warn
from ccetl.cli.output.values import to_json
from ccetl.store.folder import WarehouseFolder
from ccetl.store.sync_log import SyncRecord

if TYPE_CHECKING:
    from ccetl.jobs.status import Source, Status


def status(
    max_age_hours: Annotated[
        int, Option(min=1, max=1_000_000, metavar="N", help="How old the last good sync may be.")
    ] = 48,
    as_json: JsonOption = False,
    warehouse: WarehouseOption = None,
) -> None:
    """Show what is loaded, what is pending, the last runs and the schedule. Exits 1 if something needs attention.

    Example: ccetl status
    """
    from ccetl.jobs.status import status_of

    target = WarehouseFolder.at(warehouse)
    found = status_of(target, timedelta(hours=max_age_hours))
    if as_json:
        say(to_json({"is_ok": not found.problems, **asdict(found), "schedule": nightly.as_fields(found.schedule)}))
    else:
        for label, lines in _sections(found, _zone(target)).items():
            for number, line in enumerate(lines):
                say(f"{'' if number else label:<11}{line}")
    for problem in found.problems:
        warn(problem)
    if found.problems:
        raise Exit(1)


def _sections(found: "Status", zone: tzinfo | None) -> dict[str, list[str]]:
    sections = {"Warehouse": [str(found.warehouse)]}
    if found.first_ts and found.last_ts:
        span = f"{_moment(found.first_ts, zone)} to {_moment(found.last_ts, zone)}"
        sections["Data"] = [f"{counted(found.sessions or 0, 'session')}, {span}"]
    if found.files is not None:
        logs = f"{size_in_words(found.log_bytes or 0)} in {counted(found.files, 'file')}"
        sections["Size"] = [f"{size_in_words(found.disk_bytes)} on disk, for {logs}"]
    sections["Sources"] = [_source(source) for source in found.sources]
    if found.pending_bytes is not None:
        kinds = {"not loaded yet": found.unloaded_bytes, "in unfinished last lines": found.unfinished_bytes}
        pending = [f"{size_in_words(size)} {kind}" for kind, size in kinds.items() if size]
        sections["Pending"] = [", ".join(pending) or "nothing"]
    if good := found.last_good_sync:
        sections["Good sync"] = [f"{_moment(good, zone)}, {age_in_words(datetime.now(UTC) - good)} ago"]
    if checked := found.checked_at:
        sections["Checked"] = [f"every part, {_moment(checked, zone)} or later"]
    elif found.files is not None:
        sections["Checked"] = ["not yet; the next sync checks every part"]
    return sections | {
        "Last runs": [_sync(sync, zone) for sync in found.runs],
        "Schedule": [nightly.in_words(found.schedule)],
        "Notes": found.notes,
    }


def _source(source: "Source") -> str:
    behind = f", {size_in_words(source.unloaded_bytes)} to load" if source.unloaded_bytes else ""
    return f"{source.path} ({counted(source.logs, 'log')}{behind})"


def _sync(sync: SyncRecord, zone: tzinfo | None) -> str:
    loaded = f"{size_in_words(sync.bytes)} from {counted(sync.files, 'file')}" if sync.files else "nothing loaded"
    return f"{_moment(sync.started_at, zone)}  {sync.outcome:<11} {sync.duration_ms / 1000:5.1f} s  {loaded}"


def _moment(moment: datetime, zone: tzinfo | None) -> str:
    return f"{moment.astimezone(zone):%Y-%m-%d %H:%M}"


def _zone(warehouse: WarehouseFolder) -> tzinfo | None:
    from zoneinfo import ZoneInfo

    with suppress(CcetlError, OSError):  # A fault in config.toml is among the problems.
        if name := warehouse.config().timezone:
            return ZoneInfo(name)
    return None
