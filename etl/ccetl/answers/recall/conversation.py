"""One session in reading order, with each subagent under the call that spawned it."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from ccetl.answers.recall.file_versions import texts_of
from ccetl.base.errors import UsageError
from ccetl.base.sql_files import sql_text
from ccetl.base.wording import counted
from ccetl.formats.fields import record_in
from ccetl.formats.registry import client_named
from ccetl.model.query.database import Database
from ccetl.model.query.engine import streamed
from ccetl.model.query.ids import complete

_AGENT_COLUMNS = "agent_id, ts, agent_type, description, tool_use_id, tool_call_id"
_TURN_STARTS = ("prompt", "slash_command", "shell_command", "agent_prompt")
_MOST_AROUND = 30  # Entries on each side of a position, since one turn can have thousands.


class Entry(NamedTuple):
    """`kind` is a user-side kind of `messages`, or answer, thinking, plan or tool_call.

    It is subagent for the start of an agent, and gap for what is left out around a position.
    """

    agent_id: str | None
    ts: datetime | None
    kind: str
    text: str | None
    tool_name: str | None = None
    tool_use_id: str | None = None
    outcome: str | None = None
    tool_call_id: str | None = None
    position: int | None = None
    input: str | None = None  # With `diff`, only for a call that is shown in full.
    diff: str | None = None


class Conversation:
    def __init__(
        self, database: Database, session_id: str, *, is_full: bool = False, position: int | None = None
    ) -> None:
        """What lies at `position` is in full in any case."""
        self.session_id = session_id
        of_session = [self.session_id]
        (self.session,) = database.rows("from sessions where session_id = ?", of_session)
        agents = database.rows(
            f"select {_AGENT_COLUMNS} from resolved.subagents where session_id = ? order by ts, 1", of_session
        )
        self._openings = {agent["agent_id"]: _opening(**agent) for agent in agents}
        overwritten = _overwritten(database, self.session_id) if is_full else {}
        client = client_named(self.session["client"])
        asked = {"session_id": self.session_id, "is_full": is_full, "position": position}
        self._threads: dict[str | None, list[Entry]] = defaultdict(list)
        for *fields, is_edit in streamed(database.execute(sql_text("commands/show/conversation"), asked)):
            entry = Entry(*fields)
            if is_edit and entry.input:
                entry = entry._replace(diff=client.diff_of(record_in(entry.input), overwritten.get(entry.tool_call_id)))
            self._threads[entry.agent_id].append(entry)

    def entries(self, agent_prefix: str | None = None) -> Iterator[tuple[int, Entry]]:
        """Each entry with its depth. Agents whose spawning call is not in the session come last."""
        spawned: dict[str | None, list[Entry]] = defaultdict(list)
        for opening in self._openings.values():
            spawned[opening.tool_call_id].append(opening)
        if agent_prefix is None:
            stack = [(1, opening) for opening in reversed(self._openings.values())]
            stack += [(0, entry) for entry in reversed(self._threads[None])]
        else:
            advice = f"`ccetl subagents {self.session_id}` lists this session's."
            stack = [(0, self._openings[complete(agent_prefix, self._openings, "subagent", advice)])]
        opened = set()
        while stack:
            depth, entry = stack.pop()
            if entry.kind == "subagent":
                if entry.agent_id in opened:
                    continue
                opened.add(entry.agent_id)
                stack += [(depth, said) for said in reversed(self._threads[entry.agent_id])]
            elif entry.tool_call_id:
                stack += [(depth + 1, opening) for opening in reversed(spawned[entry.tool_call_id])]
            yield depth, entry

    def around(self, position: int) -> Iterator[tuple[int, Entry]]:
        """The turn that holds a position and the one on each side, in that thread alone."""
        thread, index = self._place_of(position)
        starts = [number for number, entry in enumerate(thread) if entry.kind in _TURN_STARTS]
        earlier = [0, 0, *(start for start in starts if start <= index)][-2:]
        end = [*(start for start in starts if start > index), len(thread), len(thread)][1]
        near = range(max(earlier[0], index - _MOST_AROUND), min(end, index + _MOST_AROUND + 1))
        if opening := self._openings.get(thread[index].agent_id):
            yield 0, opening
        if earlier[1] < near.start:  # The turn's prompt says what it was all for.
            yield 0, thread[earlier[1]]
            yield from _gap(thread[earlier[1] + 1 : near.start])
        yield from ((0, thread[number]) for number in near)
        yield from _gap(thread[near.stop : end])

    def _place_of(self, position: int) -> tuple[list[Entry], int]:
        for thread in self._threads.values():
            for index, entry in enumerate(thread):
                if entry.position == position:
                    return thread, index
        raise UsageError(f"Nothing in this session has the position {position}. `ccetl search` gives each hit's.")


def session_named(database: Database, prefix: str) -> str:
    ids = (session_id for (session_id,) in streamed(database.execute("select session_id from resolved.sessions")))
    return complete(prefix, ids, "session", "`ccetl report sessions` lists them.")


def _opening(agent_type: str | None, description: str | None, **place: Any) -> Entry:
    return Entry(kind="subagent", text=": ".join(filter(None, [agent_type, description])), **place)


def _gap(entries: list[Entry]) -> list[tuple[int, Entry]]:
    text = f"{counted(len(entries), 'step')} left out"
    return [(0, Entry(first.agent_id, first.ts, "gap", text)) for first in entries[:1]]


def _overwritten(database: Database, session_id: str) -> dict[str | None, str | None]:
    """The text that each call replaced, where it wrote a whole file."""
    versions = database.rows(sql_text("commands/show/overwritten"), [session_id])
    return dict(zip((version["tool_call_id"] for version in versions), texts_of(database, versions), strict=True))
