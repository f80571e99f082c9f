"""A record with all that is needed to flatten it, and what is carried from one record to the next.

Most of a rollout's records have no id, and a fork copies them with new timestamps. So a thing is known by its turn,
whose id a copy keeps, and by its place in that turn.
"""

from dataclasses import dataclass, field
from typing import Any

from ccetl.formats.codex.threads import Identity
from ccetl.formats.fields import Record, as_json
from ccetl.formats.recent import remember
from ccetl.formats.rows import Note, Rows, Where, key_of


@dataclass
class Carry:
    """Plain values only, since it is saved as JSON."""

    version: str | None = None  # The client's.
    cwd: str | None = None
    branch: str | None = None
    model: str | None = None
    effort: str | None = None
    tier: str | None = None
    approver: str | None = None  # Who is asked for permissions: person, classifier, or rule if nobody is.
    next_settings: Record | None = None  # Picked while a turn ran.
    is_capture: bool = False
    is_in_header: bool = True  # Only `session_meta` has been seen.
    ancestors: list[str] = field(default_factory=list)  # The threads whose history it may repeat, nearest first.
    own_ordinal: int | None = None  # Where a subagent's own lines start, by its header.
    has_history_elsewhere: bool = False  # It goes on from another file, which it does not repeat.

    has_starting_total: bool = False  # A fork's `starting_total` note has been added.
    first_ordinal: int = 0  # That of its header. A file that goes on from another goes on counting too.
    prompt_ordinals: list[int] = field(default_factory=list)  # Of the latest prompts that have not been rolled back.

    turn_id: str | None = None  # As logged.
    turn: str = ""  # The same, made unique among all sessions.
    is_turn_inherited: bool | None = None  # None if the ids do not tell.
    has_seen_turn: bool = False
    is_turn_running: bool = False  # Its prompt or its first response has come.
    turn_start: list[Any] | None = None  # The offset and time of its first line, until a prompt has come.
    early_compaction: Record | None = None  # The call of a compaction that came before any prompt.
    has_compacted: bool = False  # In this turn.
    is_reviewing: bool = False  # A subagent is reviewing, and its items are repeated here.
    is_timer: bool | None = None  # Whether a timer wrote the latest message in the user's name, if that says.
    occurrences: dict[str, int] = field(default_factory=dict)  # Of each message and note in this turn.
    step_offset: int = -1
    twin: Record | None = None  # The latest message on the user's side, until its other record has come.

    calls_ended: int = 0  # In this turn.
    is_call_open: bool = False  # A response has begun, and its usage has not come.
    has_called_tool: bool = False
    web_searches: int = 0
    last_call: Record | None = None
    last_answer: str | None = None  # A capture's, which becomes its run's result.
    total: list[int] | None = None  # The running total in the latest `token_count`.
    other_totals: list[list[int]] = field(default_factory=list)  # Where the running totals beside that one stand.
    unmatched_usage: list[list[int]] = field(default_factory=list)  # Records whose `token_count` has not come.
    seen: dict[str, None] = field(default_factory=dict)  # The latest responses and turns, by `short_name`.

    open_tools: dict[str, Record] = field(default_factory=dict)
    scripts: list[list[int]] = field(default_factory=list)  # The time, call key and step of the latest scripts.
    agent_ids: dict[str, str] = field(default_factory=dict)  # By path, such as /root/review.


@dataclass(slots=True)
class Line:
    payload: Record
    where: Where
    identity: Identity
    carry: Carry
    rows: Rows
    ordinal: int = 0  # The record's number in its thread's history.

    def name_in_turn(self, kind: str, content: str) -> str:
        """A name that every copy gives this thing, and that tells it from an equal one earlier in the turn."""
        # Ids are exported, and a hash of a prompt would confirm a guess at it. In a unique turn its length is enough.
        is_turn_unique = self.carry.turn == self.carry.turn_id
        content_key = short_name(f"{kind} {len(content) if is_turn_unique else content}")
        occurrence = self.carry.occurrences.get(content_key, 0)
        remember(self.carry.occurrences, content_key, occurrence + 1)
        return f"{self.carry.turn}/{content_key}.{occurrence}"

    def add_note(self, kind: str, name: str | None, number: int = 0, /, **detail: object) -> None:
        """A note with no name is a state, of which the last stands."""
        key = None if name is None else key_of(f"{kind} {name} {number}")
        self.rows.notes.append(Note(*self.where, number, key, kind, as_json(detail)))


def short_name(text: str) -> str:
    return f"{key_of(text):016x}"
