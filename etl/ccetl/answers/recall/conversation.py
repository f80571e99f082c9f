"""One session in reading order, with each subagent under the call that spawned it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import groupby
from textwrap import indent
from typing import Any, NamedTuple

from ccetl.answers.recall.file_versions import texts_of
from ccetl.base.errors import UsageError
from ccetl.base.sql_files import sql_text
from ccetl.base.wording import counted
from ccetl.formats.fields import as_json, record_in
from ccetl.formats.registry import client_named
from ccetl.model.query.database import Database
from ccetl.model.query.engine import streamed
from ccetl.model.query.ids import complete

_TURN_STARTS = ("prompt", "slash_command", "shell_command", "timer", "agent_prompt")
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
    tool_kind: str | None = None
    turn_number: int | None = None  # A subagent's entries have the turn of the call that spawned it.
    is_undone: bool = False  # The person rewound that turn.
    turn_cost_usd: float | None = None  # Only in a brief copy, on the first entry of each turn.
    is_turn_cost_lower_bound: bool = False


Placed = tuple[int, Entry]  # With its depth: 0 in the thread that is shown, 1 in a subagent of that, and so on.


class Conversation:
    def __init__(
        self, database: Database, session_id: str, *, is_full: bool, is_brief: bool, position: int | None
    ) -> None:
        """What lies at `position` is in full in any case."""
        self.session_id, self._is_brief, self._position = session_id, is_brief, position
        of_session = [self.session_id]
        (self.session,) = database.rows("from sessions where session_id = ?", of_session)
        agents = database.rows(sql_text("commands/show/openings"), of_session)
        self._openings = {agent["agent_id"]: _opening(**agent) for agent in agents}
        overwritten = _overwritten(database, self.session_id) if is_full else {}
        client = client_named(self.session["client"])
        self.speaker = client.title.partition(" ")[0]
        turns = database.rows("from turns where session_id = ? and calls > 0", of_session) if is_brief else []
        self._costs = {
            turn["turn_number"]: (turn["cost_usd"], bool(turn["unpriced_calls"] or turn["lower_bound_calls"]))
            for turn in turns
        }
        asked = {"session_id": self.session_id, "is_full": is_full, "position": position}
        self._threads: dict[str | None, list[Entry]] = defaultdict(list)
        self._responses: dict[int | None, int | None] = {}  # The model call that each position is a part of.
        turn = 0, False  # The number of the main thread's turn, and whether it was undone.
        for *fields, number, is_undone, call_id in streamed(
            database.execute(sql_text("commands/show/conversation"), asked)
        ):
            turn = turn if number is None else (number, is_undone)
            entry = Entry(*fields)
            if entry.agent_id is None:
                entry = entry._replace(turn_number=turn[0], is_undone=turn[1])
            if entry.tool_kind == "edit" and entry.input:
                entry = entry._replace(diff=client.diff_of(record_in(entry.input), overwritten.get(entry.tool_call_id)))
            self._threads[entry.agent_id].append(entry)
            self._responses[entry.position] = call_id

    def chosen(self, agent_prefix: str | None) -> list[Placed]:
        entries = self._all(agent_prefix) if self._position is None else self._around(self._position)
        return list(self._in_brief(entries) if self._is_brief else entries)

    def _in_brief(self, entries: Iterable[Placed]) -> Iterator[Placed]:
        """The prompts, and what the model said last in each turn."""
        own = (entry for depth, entry in entries if depth == 0)
        for number, group in groupby(own, lambda entry: entry.turn_number):
            turn, kept, last_words = list(group), list[Entry](), list[Entry]()
            for entry in turn:
                if entry.kind in ("subagent", *_TURN_STARTS):
                    kept.append(entry)
                elif entry.kind in ("answer", "plan"):
                    response = self._responses[entry.position]
                    last_words = [*(it for it in last_words if self._responses[it.position] == response), entry]
            kept = sorted([*kept, *last_words], key=lambda entry: entry.position or 0)
            cost, is_lower_bound = self._costs.get(number, (None, False))
            kept[:1] = (
                first._replace(turn_cost_usd=cost, is_turn_cost_lower_bound=is_lower_bound) for first in kept[:1]
            )
            yield from ((0, entry) for entry in kept)

    def _all(self, agent_prefix: str | None) -> Iterator[Placed]:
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
                stack += [(depth, _in_turn_of(entry, said)) for said in reversed(self._threads[entry.agent_id])]
            elif entry.tool_call_id:
                stack += [(depth + 1, _in_turn_of(entry, opening)) for opening in reversed(spawned[entry.tool_call_id])]
            yield depth, entry

    def _around(self, position: int) -> Iterator[Placed]:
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


def gap(entries: Sequence[Entry]) -> Entry:
    """What stands in for some entries."""
    first = entries[0]
    return _in_turn_of(first, Entry(first.agent_id, first.ts, "gap", f"{counted(len(entries), 'step')} left out"))


def arguments_in_words(given: str | None) -> str:
    """A call's input with its texts as they are, and not as JSON would quote them."""
    if not (arguments := record_in(given or "{}")):
        return "" if given == "{}" else given or ""
    texts = {name: value if isinstance(value, str) else as_json(value).decode() for name, value in arguments.items()}
    return "\n".join(
        f"{name}:\n{indent(text, '  ')}" if "\n" in text else f"{name}: {text}" for name, text in texts.items()
    )


def without_wrappers(text: str) -> str:
    """The client puts its own messages, such as a slash command, in tags."""
    return re.sub(r'</?[a-z_-]+(?: \w+="[^"<>]*")*>', " ", text)


def _gap(entries: list[Entry]) -> list[Placed]:
    return [(0, gap(entries))] if entries else []


def _in_turn_of(caller: Entry, entry: Entry) -> Entry:
    return entry._replace(turn_number=caller.turn_number, is_undone=caller.is_undone)


def _overwritten(database: Database, session_id: str) -> dict[str | None, str | None]:
    """The text that each call replaced, where it wrote a whole file."""
    versions = database.rows(sql_text("commands/show/overwritten"), [session_id])
    return dict(zip((version["tool_call_id"] for version in versions), texts_of(database, versions), strict=True))
