"""The fold over one file: bytes and a carry go in, rows and the next carry come out."""

from typing import Any

import orjson

from ccetl.formats.claude_code import agents
from ccetl.formats.claude_code.dispatch import interpret
from ccetl.formats.claude_code.layout import agent_id_of, is_agent_meta, is_workflow_journal, workflow_run_of
from ccetl.formats.claude_code.line import Line, RecordCarry, is_telling
from ccetl.formats.claude_code.record_types import CATEGORIES, INTERPRETED, stands_alone
from ccetl.formats.claude_code.threads import ThreadCarry, Threads
from ccetl.formats.client import Parsed
from ccetl.formats.fields import as_record, as_text, as_timestamp, key_set_of
from ccetl.formats.rows import Event, Rows
from ccetl.formats.split import Splitter


def parse_log(data: bytes, *, file_id: int, path: str, offset: int, carry: str, rows: Rows) -> Parsed:
    """Add the rows of `data`, which starts at `offset` in its file. `carry` is empty at offset 0."""
    saved: list[Any] = orjson.loads(carry) if carry else [{}, {}, {}]
    splitter, record_carry = Splitter(**saved[0]), RecordCarry(**saved[1])
    threads = Threads(file_id, path, ThreadCarry(**saved[2]))
    start = length = 0
    for start, length, line_number, status, parsed, raw, original, line_end in splitter.spans(data, stands_alone):
        record, byte_offset = parsed or {}, offset + start
        get = record.get
        ts = as_timestamp(get("timestamp") or get("written_at"))
        thread = threads.thread_of(record, byte_offset)
        thread.observe(record, ts)
        record_type, client_version = as_text(get("type")), as_text(get("version"))
        subtype = None
        if "attachment" in record or "subtype" in record:
            subtype = as_text(as_record(get("attachment")).get("type") or get("subtype"))
        if threads.carry.is_capture:
            client_version = record_carry.version = as_text(get("claude_code_version")) or record_carry.version
        rows.events.append(
            Event(
                file_id,
                byte_offset,
                thread.key,
                ts,
                length,
                line_number,
                status,
                record_type,
                subtype,
                as_text(get("uuid")),
                as_text(get("parentUuid")),
                client_version,
                None if parsed is None else key_set_of(tuple(record)),
                raw,
                original,
                line_end,
                "unreadable" if status in ("malformed", "oversized") else CATEGORIES.get(record_type, "unknown"),
            )
        )
        if record_type in INTERPRETED and (record_type != "progress" or is_telling(record)):
            where = file_id, byte_offset, thread.key, ts
            interpret(Line(record, where, client_version, thread, threads, record_carry, rows), record_type, subtype)
    pieces = threads.finish()
    rows.threads += pieces
    return Parsed(
        length=start + length,
        carry=orjson.dumps([splitter, record_carry, threads.carry]).decode(),
        session_id=next((piece.session_id for piece in pieces if piece.session_id), None),
        cwd=next((piece.cwd for piece in pieces if piece.cwd), None),
        is_capture=threads.carry.is_capture,
    )


def parse_side_file(data: bytes, *, file_id: int, path: str, rows: Rows) -> None:
    """Add what an agent's meta.json or a workflow's journal says. Other side files are only kept."""
    if not (is_agent_meta(path) or is_workflow_journal(path)):
        return
    threads = Threads(file_id, "", ThreadCarry())
    thread = threads.thread_of({}, 0)
    for start, _, _, _, record, *_ in Splitter().spans(data, stands_alone):
        if record:
            line = Line(record, (file_id, start, thread.key, None), None, thread, threads, RecordCarry(), rows)
            if is_agent_meta(path):
                agents.add_meta_file(line, agent_id_of(path))
            else:
                agents.add_journal_entry(line, workflow_run_of(path))
    rows.threads += threads.finish()
