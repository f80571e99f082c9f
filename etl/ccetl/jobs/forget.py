"""`ccetl forget`: remove whole sessions from the disk, for good."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from pathlib import Path
from typing import Any

from ccetl.archive.generations import Draft
from ccetl.archive.holdings import Holding, leftovers
from ccetl.archive.proof import release
from ccetl.archive.recovery import take_in_all
from ccetl.archive.stored_bytes import StoredBytes
from ccetl.archive.traces import possible_holders, remove_traces
from ccetl.base.errors import CcetlError, Warn
from ccetl.base.sql_files import sql_text
from ccetl.base.wording import counted
from ccetl.formats.registry import CLIENTS, client_named
from ccetl.jobs.upkeep import finish_writing, prepare_for_writing
from ccetl.model.query.catalog import CatalogBusyError, open_catalog
from ccetl.model.query.database import Database
from ccetl.model.query.ids import known_session
from ccetl.model.query.quoting import literal
from ccetl.model.query.scope import Scope
from ccetl.store.charter import Forgotten
from ccetl.store.cursor import Cursor
from ccetl.store.folder import WarehouseFolder

Session = dict[str, Any]  # A row of `session_files.sql`.


@dataclass(frozen=True)
class Selection:
    """Sessions that fit all that is given."""

    session: str | None = None
    project: str | None = None
    before: date | datetime | None = None
    timezone: str | None = None


@dataclass(frozen=True)
class Removal:
    sessions: list[Session]
    files: list[Cursor]
    copies: list[str]  # Other sessions that hold some of the same messages, and are kept.
    exports: list[str]
    mentions: list[Cursor]  # Files that are kept, and hold a summary or a record of a session that goes.
    forgotten: Forgotten
    holders: list[Path] = field(default_factory=list)  # Afterwards: leftovers that may still hold some of it.


def forget(
    warehouse: WarehouseFolder, selection: Selection, confirm: Callable[[Removal], bool], warn: Warn
) -> Removal | None:
    """Returns what was removed, which is empty if that had all been done before, or None if it was not confirmed."""
    warehouse.generation()
    try:
        # Holding the catalog keeps a shell from pinning the old generation, which has to be deleted.
        with warehouse.lock(warn), open_catalog(warehouse, warn):
            generation = prepare_for_writing(warehouse, warn)
            # Leftovers may hold some of what goes, and can be deleted only when the rest of them is in the tables.
            if files := take_in_all(generation, leftovers(warehouse, generation), generation, warehouse.scratch):
                warn(f"Took in {counted(len(files), 'file')} that the tables lacked.")
            finish_writing(warehouse, warn, names_kept=False)
            stored = StoredBytes(generation)
            removal = _plan(warehouse, selection, stored)
            if removal.files:
                if not confirm(removal):
                    return None
                _remove(warehouse, removal, stored, warn)
            release(warehouse, [Holding(folder) for folder in warehouse.aside_folders()])
            return replace(removal, holders=possible_holders(warehouse))
    except CatalogBusyError as error:
        raise CcetlError(f"{error} Close it and try again. Nothing was changed.") from error


def _plan(warehouse: WarehouseFolder, selection: Selection, stored: StoredBytes) -> Removal:
    before = stored.generation.forgotten
    with Database(warehouse, Scope(project=selection.project), selection.timezone) as database:
        is_old = f"ended_at < {literal(selection.before)}::timestamptz" if selection.before else "true"
        known = database.rows(f"select *, is_in_scope and {is_old} as is_chosen from ({_query('session_files')})")
        sharing = database.rows(_query("shared_history"))
    chosen = _chosen(known, selection, before)
    file_ids = {file_id for row in chosen for file_id in row["file_ids"]}
    file_ids |= _companions(stored.cursors, file_ids, known, chosen, selection)
    # A capture can show several sessions. Those that have no other file go with it.
    sessions = [row for row in known if file_ids.issuperset(row["file_ids"])]
    files = [stored.cursors[file_id] for file_id in file_ids]
    forgotten = Forgotten(
        session_ids=before.session_ids | {row["session_id"] for row in sessions},
        files=before.files | {(file.session_id, file.name) for file in files},
        file_ids=before.file_ids | file_ids,
    )
    copies = {
        holder["session_id"]
        for row in sharing
        if any(holder["file_id"] in file_ids for holder in row["holders"])
        for holder in row["holders"]
        if holder["file_id"] not in file_ids and holder["session_id"]
    }
    exports = [path for path in warehouse.state().exports if "://" in path or Path(path).exists()]
    with Database(warehouse) as database:
        going = {"file_ids": list(file_ids), "session_ids": [row["session_id"] for row in sessions]}
        mentions = [stored.cursors[row["file_id"]] for row in database.rows(_query("mentions"), going)]
    mentions.sort(key=lambda file: file.path)
    return Removal(sessions, files, sorted(copies), exports, mentions, forgotten)


def _chosen(known: list[Session], selection: Selection, forgotten: Forgotten) -> list[Session]:
    if selection.session is None:
        return [row for row in known if row["is_chosen"]]
    session_id = known_session(selection.session, [*(row["session_id"] for row in known), *forgotten.session_ids])
    named = [row for row in known if row["session_id"] == session_id]
    if named and not named[0]["is_chosen"]:
        raise CcetlError(f"The session {session_id} does not fit the other filters. Nothing was removed.")
    return named


def _companions(
    files: dict[int, Cursor], going: set[int], known: list[Session], chosen: list[Session], selection: Selection
) -> set[int]:
    """The files that do not say whose they are, but lie with those that go."""
    paths = {path for file_id in going for path in client_named(files[file_id].client).companions(files[file_id])}
    folders = set()
    if selection.project is not None and selection == Selection(project=selection.project, timezone=selection.timezone):
        folders = {client.project_folder_name(row["project"]) for row in chosen for client in CLIENTS.values()}
    with_project = {file_id for row in known if row["project"] for file_id in row["file_ids"]}
    return {
        file.file_id
        for file in files.values()
        if file.path in paths
        or (file.file_id not in with_project and client_named(file.client).project_folder_of(file) in folders)
    }


def _remove(warehouse: WarehouseFolder, removal: Removal, stored: StoredBytes, warn: Warn) -> None:
    # These go first: after the switch, a run that finishes an interrupted one would not know of them.
    staying = [file for file in stored.cursors.values() if file.file_id not in removal.forgotten.file_ids]
    remove_traces(warehouse, removal.files, staying)
    Draft(warehouse, forgetting=removal.forgotten).adopt()
    finish_writing(warehouse, warn, names_kept=False)


def _query(name: str) -> str:
    return sql_text(f"commands/forget/{name}")
