"""`ccetl forget`: remove whole sessions from the disk, for good."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Any

from ccetl.archive.replay import next_generation
from ccetl.archive.restore import only_session
from ccetl.archive.stored_bytes import StoredBytes
from ccetl.archive.upkeep import Warn, finish_writing, prepare_for_writing
from ccetl.errors import CcetlError, DamageError
from ccetl.query.catalog import CatalogBusyError, open_catalog
from ccetl.query.database import Database
from ccetl.query.quoting import literal
from ccetl.query.scope import Scope
from ccetl.store import disk, parts
from ccetl.store.cursor import Cursor
from ccetl.store.generation import Forgotten
from ccetl.store.warehouse import Warehouse


@dataclass(frozen=True)
class Selection:
    """Sessions that fit all that is given."""

    session: str | None = None
    project: str | None = None
    before: date | datetime | None = None
    timezone: str | None = None


@dataclass(frozen=True)
class Removal:
    sessions: list[dict[str, Any]]  # Rows of the view `_session_files`.
    files: list[Cursor]
    copies: list[str]  # Other sessions that hold some of the same messages, and are kept.
    exports: list[str]


def forget(
    warehouse: Warehouse, selection: Selection, confirm: Callable[[Removal], bool], warn: Warn
) -> Removal | None:
    """Returns what was removed, which is empty if that had all been done before, or None if it was not confirmed."""
    warehouse.generation()
    try:
        # Holding the catalog keeps a shell from pinning the old generation, which has to be deleted.
        with warehouse.lock(warn), open_catalog(warehouse):
            generation = prepare_for_writing(warehouse, warn)
            finish_writing(warehouse, warn)
            stored = StoredBytes(generation)
            removal = _plan(warehouse, selection, stored)
            if removal.files:
                if not confirm(removal):
                    return None
                _remove(warehouse, removal, stored, warn)
            return removal
    except CatalogBusyError as error:
        raise CcetlError(f"{error} Close it and try again. Nothing was changed.") from error


def _plan(warehouse: Warehouse, selection: Selection, stored: StoredBytes) -> Removal:
    with Database(warehouse, Scope(project=selection.project), selection.timezone) as database:
        is_old = f"ended_at < {literal(selection.before)}::timestamptz" if selection.before else "true"
        known = database.rows(f"select *, is_in_scope and {is_old} as is_chosen from _session_files")
        sessions = [row for row in known if row["is_chosen"]]
        if selection.session is not None:
            ids = [*(row["session_id"] for row in known), *stored.generation.forgotten.session_ids]
            session_id = only_session(selection.session, ids)
            sessions = [row for row in sessions if row["session_id"] == session_id]
        file_ids = {file_id for row in sessions for file_id in row["file_ids"]}
        sharing = database.rows("from _shared_history") if sessions else []
    copies = {
        holder["session_id"]
        for row in sharing
        if any(holder["file_id"] in file_ids for holder in row["holders"])
        for holder in row["holders"]
        if holder["file_id"] not in file_ids and holder["session_id"]
    }
    exports = [path for path in warehouse.state().get("exports", []) if Path(path).exists()]
    return Removal(sessions, [stored.cursors[file_id] for file_id in file_ids], sorted(copies), exports)


def _remove(warehouse: Warehouse, removal: Removal, stored: StoredBytes, warn: Warn) -> None:
    before = stored.generation.forgotten
    forgotten = Forgotten(
        session_ids=before.session_ids | {row["session_id"] for row in removal.sessions},
        files=before.files | {(file.session_id, file.name) for file in removal.files},
        file_ids=before.file_ids | {file.file_id for file in removal.files},
    )
    for folder in sorted(warehouse.set_aside.glob("[0-9]*")):
        if _may_hold(folder, forgotten):
            warn(f"Deleting {folder}, which was set aside and holds some of the same files.")
            disk.delete(folder)
    for folder in warehouse.root.glob("spill-*"):  # Left by a query that was killed.
        disk.delete(folder)
    next_generation(warehouse, stored, forgotten)
    finish_writing(warehouse, warn)


def _may_hold(folder: Path, forgotten: Forgotten) -> bool:
    lists = list(folder.glob("**/files/[0-9]*.parquet"))
    try:
        rows = [row for path in lists for group in parts.row_groups(path) for row in group.to_pylist()]
    except DamageError:
        return True
    return not lists or any(forgotten.includes(Cursor.from_saved(row)) for row in rows)
