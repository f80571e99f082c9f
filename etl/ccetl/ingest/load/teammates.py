"""Tells whether a teammate belongs to a forgotten lead, before any of it is stored.

A teammate has a session of its own, which names only its team. It belongs to the lead that last spawned that name,
as in `sql/resolve/agents/_teammate_sessions.sql`.
"""

from collections.abc import Callable, Collection, Iterable, Iterator

from ccetl.formats.registry import client_named
from ccetl.formats.rows import Rows
from ccetl.store.cursor import Cursor
from ccetl.store.forgotten import Spawn

OPENING_BYTES = 256 << 10  # A teammate's first record says what it is.
_HINT = b"team"
# A teammate starts moments after it is spawned. Only after longer can another lead have used its name meanwhile.
_STARTS_WITHIN_US = 60_000_000
_UNDATED = 1 << 62


def teammates_in(openings: Iterable[tuple[Cursor, int, bytes]]) -> dict[str, Spawn]:
    """By session, the name and the start of each teammate among the first bytes of some logs."""
    hinted = ((file, 0, data[:OPENING_BYTES]) for file, at, data in openings if at == 0 and _HINT in data)
    return {
        piece.session_id: Spawn.of(piece.team_name, piece.teammate_name, piece.ts or _UNDATED)
        for rows in _parsed(hinted)
        for piece in rows.threads
        if piece.session_id and piece.team_name and piece.teammate_name and not piece.agent_id
    }


def spawns_in(chunks: Iterable[tuple[Cursor, int, bytes]]) -> set[Spawn]:
    return {
        Spawn.of(event.team_name, event.agent_name, event.ts or 0)
        for rows in _parsed(chunks)
        for event in rows.agent_events
        if event.event == "receipt" and event.team_name and event.agent_name
    }


def of_forgotten_leads(
    teammates: dict[str, Spawn], forgotten: Collection[Spawn], kept: Callable[[], Collection[Spawn]]
) -> set[str]:
    """The sessions to keep out. `kept` gives the spawns of all other leads, and is slow."""

    def latest(spawns: Collection[Spawn], start: Spawn) -> int:
        return max((at for teammate, at in spawns if teammate == start.teammate and at <= start.at), default=-1)

    spawned = {session: at for session, start in teammates.items() if (at := latest(forgotten, start)) >= 0}
    is_clear = all(teammates[session].at - at < _STARTS_WITHIN_US for session, at in spawned.items())
    rivals = () if is_clear else kept()
    return {session for session, at in spawned.items() if at >= latest(rivals, teammates[session])}


def _parsed(chunks: Iterable[tuple[Cursor, int, bytes]]) -> Iterator[Rows]:
    states: dict[int, tuple[str, bytes]] = {}  # The parser's carry, and the bytes of an unfinished line.
    for file, offset, data in chunks:
        carry, pending = states.get(file.file_id, ("", b""))
        rows, data = Rows(), pending + data
        parsed = client_named(file.client).parse_log(
            data, file_id=file.file_id, path=file.path, offset=offset - len(pending), carry=carry, rows=rows
        )
        states[file.file_id] = parsed.carry, data[parsed.length :]
        yield rows
