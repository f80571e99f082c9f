"""The fold over one rollout or capture: bytes and a carry go in, rows and the next carry come out."""

from typing import Any

import orjson

from ccetl.formats.client import Parsed
from ccetl.formats.codex import agents, captures, notes, turns
from ccetl.formats.codex.dispatch import interpret
from ccetl.formats.codex.line import Carry, Line
from ccetl.formats.codex.record_types import CAPTURED, CATEGORIES, TYPES_WITH_SUBTYPES, is_log_record
from ccetl.formats.codex.threads import Identity, identity_by_name, identity_of
from ccetl.formats.fields import Record, as_count, as_record, as_text, as_timestamp, as_whole, key_set_of
from ccetl.formats.file_states import folder_in
from ccetl.formats.rows import Event, Rows, ThreadPiece, key_of
from ccetl.formats.split import Splitter

_LONGEST_LINE_END = len(b"\r\n")


def parse_log(data: bytes, *, file_id: int, path: str, offset: int, carry: str, rows: Rows) -> Parsed:
    saved: list[Any] = orjson.loads(carry) if carry else [{}, None, {}]
    splitter = Splitter(**saved[0])
    thread = _Thread(file_id, saved[1] and Identity(*saved[1]), Carry(**saved[2]))
    threads = [thread]
    start = length = 0
    for start, length, line_number, status, parsed, raw, original, line_end in splitter.spans(data, is_log_record):
        record = parsed or {}
        record_type, payload = as_text(record.get("type")), as_record(record.get("payload"))
        is_header = record_type == "session_meta"
        is_own_header = is_header and thread.is_another(identity_of(payload))
        if is_own_header:
            threads.append(thread := _Thread.from_header(file_id, payload))
        elif record_type == "thread.started":
            threads.append(thread := thread.captured(as_text(record.get("thread_id"))))
        elif parsed and not thread.is_named:
            threads.append(thread := _Thread.named(file_id, identity_by_name(path)))
            thread.carry.is_capture = record_type in CAPTURED
        ts = as_timestamp(record.get("timestamp"))
        where = (file_id, offset + start, thread.key, ts)
        kind = record_type, as_text(payload.get("type")) if record_type in TYPES_WITH_SUBTYPES else None
        category = "unreadable" if status in ("malformed", "oversized") else CATEGORIES.get(kind, "unknown")
        facts = None, None, thread.carry.version, None if parsed is None else key_set_of(tuple(record))
        rows.events.append(Event(*where, length, line_number, status, *kind, *facts, raw, original, line_end, category))
        ordinal = as_whole(record.get("ordinal")) or thread.carry.first_ordinal + line_number - 1
        line = Line(payload, where, thread.identity, thread.carry, rows, ordinal)
        if is_own_header:
            notes.add_continuation(line)
            notes.add_repository(line)
            agents.add_own_header(line)
        elif is_header:
            thread.inherit_from(identity_of(payload))
        elif thread.carry.is_capture:
            where = file_id, offset + start, thread.content_key, ts
            captures.interpret(Line(record, where, thread.identity, thread.carry, rows), record_type, thread.key)
        elif status == "filler" and thread.carry.is_in_header and length > _LONGEST_LINE_END:
            # `forget --before` has blanked the old lines, whose last token count the next line may repeat.
            thread.carry.has_history_elsewhere = True
        elif parsed:
            thread.carry.is_in_header = False
            interpret(line, kind, record)
        thread.observe(offset + start, ts)
    pieces = [piece for seen in dict.fromkeys(threads) for piece in seen.pieces()]
    rows.threads += pieces
    return Parsed(
        length=start + length,
        carry=orjson.dumps([splitter, tuple(thread.identity) if thread.is_named else None, thread.carry]).decode(),
        session_id=next((piece.session_id for piece in pieces if piece.session_id), None),
        cwd=next((piece.cwd for piece in pieces if piece.cwd), None),
        is_capture=thread.carry.is_capture,
    )


class _Thread:
    """What this load sees of a thread. A file has one, unless rollouts were joined end to end."""

    def __init__(self, file_id: int, identity: Identity | None, carry: Carry) -> None:
        self.is_named, self.identity, self.carry = identity is not None, identity or Identity(), carry
        self.key = key_of(f"{file_id} {self.identity.session_id} {self.identity.agent_id}")
        self.content_key = key_of(f"{self.key} content")
        self._file_id = file_id
        self._byte_offset: int | None = None
        self._first_ts: int | None = None
        self._last_ts: int | None = None
        self._cwd: str | None = None

    @classmethod
    def named(cls, file_id: int, identity: Identity) -> "_Thread":
        return cls(file_id, identity, Carry(turn=identity.thread_id or str(file_id)))

    @classmethod
    def from_header(cls, file_id: int, meta: Record) -> "_Thread":
        thread = cls.named(file_id, identity_of(meta))
        carry = thread.carry
        carry.version, carry.cwd = as_text(meta.get("cli_version")), folder_in(meta.get("cwd"))
        carry.branch = as_text(as_record(meta.get("git")).get("branch"))
        carry.own_ordinal = as_whole(meta.get("subagent_history_start_ordinal"))
        carry.has_history_elsewhere = bool(meta.get("history_base"))
        carry.first_ordinal = as_count(as_record(meta.get("history_base")).get("end_ordinal_exclusive"))
        turns.add_ancestor(carry, thread.identity.forked_from_id or thread.identity.parent_id)
        return thread

    def captured(self, thread_id: str | None) -> "_Thread":
        """One file can hold several runs, of one thread or of many."""
        if self.carry.is_capture and thread_id == self.identity.thread_id:
            return self
        thread = self.named(self._file_id, Identity(thread_id, thread_id))
        thread.carry.is_capture = True
        return thread

    def is_another(self, other: Identity) -> bool:
        """A fork repeats its ancestors' headers after its own, and a thread can repeat its own."""
        if not self.is_named:
            return True
        return not (
            self.carry.is_in_header or self.carry.ancestors or other.thread_id in (None, self.identity.thread_id)
        )

    def inherit_from(self, other: Identity) -> None:
        if other.thread_id != self.identity.thread_id:
            turns.add_ancestor(self.carry, other.thread_id)
            turns.add_ancestor(self.carry, other.forked_from_id or other.parent_id)

    def observe(self, byte_offset: int, ts: int | None) -> None:
        if self._byte_offset is None:
            self._byte_offset = byte_offset
        self._cwd = self._cwd or self.carry.cwd
        if ts is not None:
            if self._last_ts is None:
                self._first_ts = self._last_ts = ts
            elif ts > self._last_ts:
                self._last_ts = ts

    def pieces(self) -> list[ThreadPiece]:
        if self._byte_offset is None:
            return []
        me = self.identity
        piece = ThreadPiece(
            file_id=self._file_id,
            byte_offset=self._byte_offset,
            thread_key=self.key,
            ts=self._first_ts,
            last_ts=self._last_ts,
            session_id=me.session_id,
            agent_id=me.agent_id,
            inline_id=None,
            spawn_tool_use_id=None,
            workflow_run_id=None,
            is_capture=self.carry.is_capture,
            is_side_call=False,
            cwd=self._cwd,
            origin_session_ids=[] if me.agent_id else sorted(self.carry.ancestors),
        )
        return [piece, piece._replace(thread_key=self.content_key, is_relayed=True)] if piece.is_capture else [piece]
