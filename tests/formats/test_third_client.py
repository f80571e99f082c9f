"""A new client needs its own class and a line in the registry. No SQL and no command has to know of it."""

import json
from pathlib import Path

import pytest

from builders import Log, jsonl
from ccetl.base.sql_files import SQL
from ccetl.formats import registry
from ccetl.formats.client import Client, Opening, Parsed, Placement, Role
from ccetl.formats.fields import as_timestamp
from ccetl.formats.rows import CallLine, Event, ThreadPiece, key_of
from ccetl.formats.split import Splitter


class Quill(Client):
    """An invented client, which logs one line for each call."""

    name, title = "quill", "Quill"

    def default_places(self):
        return [Path.home() / ".quill"]

    def place_of(self, path, root):
        return Placement(Role.LOG if path.endswith(".quill") else Role.OTHER, None, path.rpartition("/")[2])

    def is_log_record(self, record):
        return "quill_session" in record

    def opening_of(self, record):
        return Opening(record["quill_session"], "/work/orchard")

    def parse_log(self, data, *, file_id, path, offset, carry, rows):
        for start, length, number, status, record, *stored in Splitter().spans(data, self.is_log_record):
            where = file_id, offset + start, key_of(path), as_timestamp(record["at"])
            rows.events.append(Event(*where, length, number, status, "call", *[None] * 5, *stored, "conversation"))
            call = dict.fromkeys(CallLine._fields[4:26]) | dict.fromkeys(CallLine._fields[20:26], 0)
            call |= {"call_key": key_of(record["id"]), "call_index": 0, "call_type": "response", "step_offset": -1}
            call |= {"message_id": record["id"], "stop_reason": "end_turn", "is_fast": False}
            call |= {"model": "gpt-5.4", "canonical_model": "gpt-5.4", "cache_write_5m_tokens": record["written"]}
            rows.calls.append(CallLine(*where, **call))
            session = record["quill_session"]
            rows.threads.append(ThreadPiece(*where, where[3], session, *[None] * 4, False, False, "/work/orchard", []))
        return Parsed(len(data), "", session, "/work/orchard")


@pytest.fixture
def quill(home, monkeypatch):
    monkeypatch.setitem(registry.CLIENTS, "quill", Quill())
    (home.root / ".quill").mkdir()
    calls = [{"quill_session": "q1", "id": f"c{n}", "at": f"2026-06-01T1{n}:00:00Z", "written": 9000} for n in (0, 1)]
    (home.root / ".quill/one.quill").write_bytes(jsonl(calls))


def test_a_third_clients_calls_count_under_its_own_name(home, quill):
    log = Log()
    log.respond("m1")
    home.write(log)

    home.run("sync")

    by_client = json.loads(home.run("report", "--by", "client", "--client", "Quill", "--format", "json").out)
    assert [(row["client"], row["calls"], row["cache_write_tokens"]) for row in by_client] == [("quill", 2, 18000)]
    assert home.rows("from cache_misses") == []
    assert "Cache misses are not known for the 2 calls of Quill." in home.run("explain").out
    assert "settings: 2 calls ($0.05) of Quill." in " ".join(home.run("advise").out.split())


def test_no_view_or_counting_rule_names_a_client():
    library = [path for folder in ("entities", "reports", "resolve") for path in (SQL / folder).rglob("*.sql")]
    names = [f"'{client.name}'" for client in registry.coding_clients()]

    assert [path.name for path in library if any(name in path.read_text("utf-8") for name in names)] == []
