"""The files that go when sessions are forgotten, and the ones that stay and tell of them."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time

from ccetl.archive.forgetting.removal import Removal, Session
from ccetl.archive.stored_bytes import StoredBytes
from ccetl.base.errors import CcetlError
from ccetl.base.sql_files import sql_text
from ccetl.formats.registry import CLIENTS, client_named
from ccetl.model.query.database import Database
from ccetl.model.query.filters import zone_named
from ccetl.model.query.ids import known_session
from ccetl.model.query.scope import Scope
from ccetl.store.cursor import Cursor
from ccetl.store.folder import WarehouseFolder
from ccetl.store.forgotten import Forgotten, Spawn


@dataclass(frozen=True)
class Selection:
    """Sessions that fit all that is given."""

    session: str | None = None
    project: str | None = None
    before: date | datetime | None = None
    timezone: str | None = None

    def plan(self, warehouse: WarehouseFolder, stored: StoredBytes) -> Removal:
        with Database(warehouse, Scope(project=self.project), self.timezone) as database:
            known = database.rows(sql_text("commands/forget/session_files"), {"before": self.before})
            sharing = database.rows(sql_text("commands/forget/shared_history"))
        chosen = _with_teammates(_chosen(known, self, stored.generation.forgotten), known)
        file_ids = {file_id for row in chosen for file_id in row["file_ids"]}
        file_ids |= _companions(stored.cursors, file_ids, known, chosen, self)
        file_ids = Forgotten(file_ids=frozenset(file_ids)).among(stored.cursors.values())
        # A capture can show several sessions. Those that have no other file go with it.
        sessions = [row for row in known if file_ids.issuperset(row["file_ids"])]
        session_ids, files = [row["session_id"] for row in sessions], [stored.cursors[file_id] for file_id in file_ids]
        copies = {
            holder["session_id"]
            for row in sharing
            if any(holder["file_id"] in file_ids for holder in row["holders"])
            for holder in row["holders"]
            if holder["file_id"] not in file_ids and holder["session_id"]
        }
        with Database(warehouse, timezone=self.timezone) as database:
            going = {"file_ids": list(file_ids), "session_ids": session_ids}
            rows = database.rows(sql_text("commands/forget/mentions"), going)
            started = database.rows(sql_text("commands/forget/spawns"), {"file_ids": list(file_ids)})
            links = database.rows(sql_text("commands/forget/history_links"))
            timezone = database.timezone
        spawns = [Spawn.of(*row.values()) for row in started]
        if self.before is None:
            forgotten = Forgotten.of(session_ids, files, spawns)
        else:
            forgotten = Forgotten.for_their_age(_cutoffs(sessions, self.before, timezone), files, spawns)
        mentions = sorted((stored.cursors[row["file_id"]] for row in rows), key=lambda file: file.path)
        forks = sorted({stored.cursors[it].session_id or "" for it in _going_on_from(file_ids, links) - file_ids})
        return Removal(forgotten, files, sessions, sorted(copies), mentions, stranded=forks)


def _going_on_from(file_ids: set[int], links: list[dict[str, int]]) -> set[int]:
    """These files, and all that need one of them for their history, however many forks lie between."""
    forks = {link["file_id"] for link in links if link["origin_file_id"] in file_ids}
    return file_ids if forks <= file_ids else _going_on_from(file_ids | forks, links)


def _cutoffs(sessions: list[Session], before: date | datetime, timezone: str) -> dict[str, int]:
    """From when on each session's lines are new work. `before` may lie in the future, and the work that follows not."""
    moment = before if isinstance(before, datetime) else datetime.combine(before, time())
    moment = min(moment if moment.tzinfo else moment.replace(tzinfo=zone_named(timezone)), datetime.now(UTC))
    ends = {row["session_id"]: max(moment, row["ended_at"] or moment) for row in sessions}
    return {session_id: round(end.timestamp() * 1e6) + (end > moment) for session_id, end in ends.items()}


def _with_teammates(chosen: list[Session], known: list[Session]) -> list[Session]:
    """A teammate has a session of its own, which starts with its lead's brief."""
    ids = {row["session_id"] for row in chosen}
    mates = [row for row in known if row["lead_session_id"] in ids and row["session_id"] not in ids]
    return _with_teammates([*chosen, *mates], known) if mates else chosen


def _chosen(known: list[Session], selection: Selection, forgotten: Forgotten) -> list[Session]:
    if selection.session is None:
        return [row for row in known if row["is_chosen"]]
    ids = [*(row["session_id"] for row in known), *forgotten.session_ids, *forgotten.aged_sessions]
    session_id = known_session(selection.session, ids)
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
