"""Subagents in the order of their tree: session by session, and each under the agent that spawned it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from ccetl.base.errors import UsageError
from ccetl.model.query.database import Database
from ccetl.model.query.ids import no_such_id, whole_id

Agent = dict[str, Any]  # A row of the view `subagents`.
LOST = ("undelivered", "misdelivered")


class Selection(NamedTuple):
    session_id: str | None = None
    agent_id: str | None = None


def select(database: Database, prefix: str | None) -> Selection:
    """The session that an id starts with, or else the agent."""
    if prefix is None:
        return Selection()
    threads = database.rows("select session_id, agent_id from threads")
    if session_id := whole_id(prefix, (thread["session_id"] for thread in threads)):
        return Selection(session_id=session_id)
    if agent_id := whole_id(prefix, (thread["agent_id"] for thread in threads), "subagent"):
        return Selection(agent_id=agent_id)
    raise UsageError(no_such_id(prefix, "session or subagent", "`ccetl subagents` lists them."))


def agents_in(database: Database, selection: Selection, *, only_lost: bool) -> list[tuple[int, Agent]]:
    """Each agent with the number of its ancestors that are in the list."""
    given = {column: value for column, value in selection._asdict().items() if value}
    conditions = [f"{column} = ${column}" for column in given] + [f"delivery in {LOST}"] * only_lost
    agents = database.rows(f"select * exclude (prompt) from subagents where {' and '.join(conditions) or True}", given)
    sessions: dict[str, list[Agent]] = defaultdict(list)
    for agent in agents:
        sessions[agent["session_id"]].append(agent)
    return [placed for members in sessions.values() for placed in _depth_first(members)]


def _depth_first(agents: list[Agent]) -> Iterator[tuple[int, Agent]]:
    waiting = {agent["agent_id"] for agent in agents}
    children: dict[str | None, list[Agent]] = defaultdict(list)
    for agent in agents:
        children[agent["parent_agent_id"] if agent["parent_agent_id"] in waiting else None].append(agent)
    # Agents that name each other as parent have no root, so every agent gets a turn as one.
    stack = [(0, agent) for agent in reversed(children[None] + agents)]
    while stack:
        level, agent = stack.pop()
        if agent["agent_id"] in waiting:
            waiting.remove(agent["agent_id"])
            yield level, agent
            stack += [(level + 1, child) for child in reversed(children[agent["agent_id"]])]
