"""The course of one session: its calls, turns and subagents, and the events that part its work."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple

from ccetl.base.sql_files import sql_text
from ccetl.model.query.database import Database

Row = dict[str, Any]
_FEWEST_CALLS = 20  # A turn with fewer can be read as it is.
_SMALLEST_SHARE = 0.25


class Call(NamedTuple):
    ts: datetime | None
    position: int
    agent_id: str | None
    turn_id: int | None
    context_tokens: int | None  # Null for a call that is no step of its thread's conversation.
    cost_usd: float | None


class Event(NamedTuple):
    kind: Literal["commit", "compaction", "cache_miss", "subagent"]
    ts: datetime | None
    position: int
    agent_id: str | None  # The thread in which it happened.
    subject: str | None  # A commit's, the cause of a miss, or the id of the subagent that was started.
    tokens: int | None = None  # The context before a compaction, or what a miss wrote again.
    cost_usd: float | None = None  # What a miss cost extra.


@dataclass
class Course:
    calls: list[Call]
    events: list[Event]
    turns: list[Row]
    agents: dict[str, Row]

    @classmethod
    def of(cls, database: Database, session_id: str) -> "Course":
        def rows(name: str) -> list[Row]:
            return database.rows(sql_text(f"commands/show/{name}"), {"session_id": session_id})

        calls, events = [Call(**row) for row in rows("calls")], [Event(**row) for row in rows("events")]
        return cls(calls, events, rows("turns"), {agent["agent_id"]: agent for agent in rows("agents")})

    def stretches(self) -> list[Row]:
        """The parts of a long turn that dominates the session, the costliest first. Empty if there is no such turn."""
        measure = "cost_usd" if any(turn["cost_usd"] for turn in self.turns) else "calls"
        turn = max(self.turns, key=lambda turn: turn[measure] or 0, default=None)
        if not turn or turn["calls"] < _FEWEST_CALLS:
            return []
        is_dominant = turn[measure] >= _SMALLEST_SHARE * sum(other[measure] or 0 for other in self.turns)
        stretches = self._stretches_of(turn) if is_dominant else []
        return stretches if len(stretches) > 1 else []

    def _stretches_of(self, turn: Row) -> list[Row]:
        """Its calls, parted at the main thread's commits, compactions and subagents.

        Each subagent, with those under it, is a stretch of its own. So the stretches add up to the turn.
        """
        ends = [event for event in self.events if event.agent_id is None and event.kind != "cache_miss"]
        positions, parts = [event.position for event in ends], defaultdict[int | str, list[Call]](list)
        calls = [call for call in self.calls if call.turn_id == turn["turn_id"]]
        for call in calls:
            parts[self._top(call.agent_id) if call.agent_id else bisect_left(positions, call.position)].append(call)
        following = (call.position for call in self.calls if call.agent_id is None and call.turn_id != turn["turn_id"])
        last_own = max((call.position for call in calls if call.agent_id is None), default=0)
        turn_ends_at = min((position for position in following if position > last_own), default=1 << 63)
        rows = []
        for key, own in parts.items():
            if isinstance(key, str):
                words = f"subagent: {self.name_of(key)}"
            elif key < len(ends) and ends[key].position < turn_ends_at:
                words = f"up to {self._in_words(ends[key])}"
            else:
                words = "to the end of the turn"
            rows.append({"turn_number": turn["turn_number"], "stretch": words, **_totals(own)})
        return sorted(rows, key=lambda row: (-(row["cost_usd"] or 0), -row["calls"], row["position"]))

    def name_of(self, agent_id: str) -> str:
        agent = self.agents.get(agent_id, {})
        return " ".join((agent.get("description") or agent.get("agent_type") or agent_id).split())

    def _top(self, agent_id: str) -> str:
        seen = {agent_id}
        while (parent := self.agents.get(agent_id, {}).get("parent_agent_id")) and parent not in seen:
            seen.add(agent_id := parent)
        return agent_id

    def _in_words(self, event: Event) -> str:
        if event.kind == "subagent":
            return f"the start of a subagent: {self.name_of(event.subject or '')}"
        if event.kind == "commit":
            return f"commit {event.subject}" if event.subject else "a commit"
        earlier = (
            it for it in self.events if it.kind == event.kind and not it.agent_id and it.position <= event.position
        )
        return f"compaction {sum(1 for _ in earlier)}"


def _totals(calls: Iterable[Call]) -> Row:
    calls = sorted(calls, key=lambda call: call.position)
    times, costs = [call.ts for call in calls if call.ts], [it.cost_usd for it in calls if it.cost_usd is not None]
    return {
        "started_at": min(times, default=None),
        "ended_at": max(times, default=None),
        "calls": len(calls),
        "cost_usd": sum(costs) if costs else None,
        "agent_id": calls[0].agent_id,
        "position": calls[0].position,
    }
