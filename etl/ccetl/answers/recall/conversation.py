"""One session in reading order, with each subagent under the call that spawned it."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from ccetl.base.sql_files import sql_text
from ccetl.model.query.database import Database
from ccetl.model.query.engine import streamed
from ccetl.model.query.ids import complete

_AGENT_COLUMNS = "agent_id, ts, agent_type, description, tool_use_id, tool_call_id"


class Entry(NamedTuple):
    """`kind` is a user-side kind of `messages`, or answer, tool_call, or subagent for the start of an agent."""

    agent_id: str | None
    ts: datetime | None
    kind: str
    text: str | None
    tool_name: str | None = None
    tool_use_id: str | None = None
    outcome: str | None = None
    tool_call_id: str | None = None


class Conversation:
    def __init__(self, database: Database, session_prefix: str) -> None:
        ids = (session_id for (session_id,) in streamed(database.execute("select session_id from sessions")))
        self.session_id = complete(session_prefix, ids, "session", "`ccetl report sessions` lists them.")
        of_session = [self.session_id]
        (self.session,) = database.rows("from sessions where session_id = ?", of_session)
        agents = database.rows(
            f"select {_AGENT_COLUMNS} from subagents where session_id = ? order by ts, 1", of_session
        )
        self._openings = {agent["agent_id"]: _opening(**agent) for agent in agents}
        columns, said = ", ".join(Entry._fields), sql_text("commands/show/conversation")
        query = f"select {columns} from ({said}) where session_id = ? order by position, block_number"
        self._threads: dict[str | None, list[Entry]] = defaultdict(list)
        for entry in map(Entry._make, streamed(database.execute(query, of_session))):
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


def _opening(agent_type: str | None, description: str | None, **place: Any) -> Entry:
    return Entry(kind="subagent", text=": ".join(filter(None, [agent_type, description])), **place)
