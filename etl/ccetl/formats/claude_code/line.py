"""A record with all that is needed to flatten it."""

from dataclasses import dataclass, field, replace

from ccetl.formats.claude_code.threads import Thread, Threads
from ccetl.formats.fields import Record, as_json, as_record, as_text, as_timestamp
from ccetl.formats.rows import Note, Rows, Where, key_of


def is_telling(progress: Record) -> bool:
    """A quarter of all lines can be `progress`, and few of those matter."""
    return as_record(progress.get("data")).get("type") in ("agent_progress", "bash_progress")


@dataclass
class RecordCarry:
    version: str | None = None  # The client's. A capture names it only once.
    awaited_tools: dict[str, str] = field(default_factory=dict)  # Open calls whose results concern a subagent.
    side_call_models: dict[str, str] = field(default_factory=dict)  # By the uuid of the call's latest record.
    tool_starts: dict[str, int] = field(default_factory=dict)  # When each command that is still running began.
    git_plans: dict[str, Record | None] = field(default_factory=dict)  # Of the open calls that may show commits.
    shapes: dict[str, int] = field(default_factory=dict)  # The key of each request shape, by its logged hash.
    requests: dict[str, int] = field(default_factory=dict)  # The key of each recent request's shape, by its id.
    reporting_teammates: dict[str, None] = field(default_factory=dict)  # Those that wrote since they were last idle.


@dataclass(slots=True)
class Line:
    record: Record
    where: Where
    client_version: str | None
    thread: Thread
    threads: Threads
    carry: RecordCarry
    rows: Rows

    @property
    def byte_offset(self) -> int:
        return self.where[1]

    def original_id(self) -> str:
        """The record's uuid before any fork renamed it, or its content where it has none."""
        record = self.record
        uuid = as_text(as_record(record.get("forkedFrom")).get("messageUuid")) or as_text(record.get("uuid"))
        return uuid or str(key_of(as_json(record).decode()))

    def relayed(self) -> "Line | None":
        """The subagent's line that a `progress` record holds. Where the agent's own log is gone, it is all there is."""
        outer, data = self.record, as_record(self.record.get("data"))
        inner, agent_id = as_record(data.get("message")), as_text(data.get("agentId"))
        spawn_id = as_text(outer.get("parentToolUseID"))
        if inner.get("type") not in ("user", "assistant") or not (agent_id or spawn_id):
            return None
        record = {"cwd": outer.get("cwd"), "gitBranch": outer.get("gitBranch")} | inner
        file_id, byte_offset, _, ts = self.where
        ts = as_timestamp(record.get("timestamp")) or ts
        thread = self.threads.relayed_thread(agent_id, spawn_id, byte_offset)
        thread.observe(record, ts)
        return replace(self, record=record, where=(file_id, byte_offset, thread.key, ts), thread=thread)

    def add_note(self, kind: str, note_number: int = 0, /, **detail: object) -> None:
        key = key_of(f"{kind} {self.original_id()} {note_number}")
        self.rows.notes.append(Note(*self.where, note_number, key, kind, as_json(detail)))

    def add_state(self, kind: str, /, **detail: object) -> None:
        """A note with no identity: the client repeats it, and the last one holds."""
        self.rows.notes.append(Note(*self.where, 0, None, kind, as_json(detail)))
