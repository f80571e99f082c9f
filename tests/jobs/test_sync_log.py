from datetime import UTC, datetime

import pytest

from builders import Log, jsonl
from ccetl.store.sync_log import SyncRecord, read_sync_log, record_sync
from histories import chat

SYNCS = "select outcome, error, files, bytes, records, responses, tool_calls from sync_runs order by started_at"


def test_every_sync_leaves_a_record(home):
    log = Log()
    log.say("Hello")
    log.call("t1")
    home.write(log)
    home.run("sync")
    home.run("sync")
    home.run("sync", home.projects, "gone", code=1)
    home.run("sync", "gone", code=1)
    error = f"{home.root / 'gone'} does not exist."
    assert home.rows(SYNCS) == [
        ("ok", None, 1, len(jsonl(log.records)), 2, 1, 1),
        ("ok", None, 0, 0, 0, 0, 0),
        ("partial", error, 0, 0, 0, 0, 0),
        ("failed", error, 0, 0, 0, 0, 0),
    ]


@pytest.mark.parametrize(
    ("fault", "code", "outcome", "error"),
    [(KeyboardInterrupt(), 130, "interrupted", "Interrupted."), (OSError("Stale handle"), 1, "failed", "Stale handle")],
)
def test_a_sync_that_is_cut_short_leaves_one_too(home, monkeypatch, fault, code, outcome, error):
    def fail(*arguments, **options):
        raise fault

    monkeypatch.setattr("ccetl.jobs.loading.list_files", fail)
    home.run("sync", code=code)
    (sync,) = read_sync_log(home.warehouse)
    assert (sync.outcome, sync.error[: len(error)]) == (outcome, error)


def test_a_torn_record_costs_no_other_and_any_error_can_be_recorded(home):
    log = Log()
    log.say("Hello")
    home.sync(log)
    with home.warehouse.sync_log.open("ab") as file:
        file.write(b'[]\n{"started_at":"2026-')
    record_sync(home.warehouse, SyncRecord(datetime.now(UTC), error="caf\udce9 does not exist."))
    expected = [("ok", None), ("failed", r"caf\udce9 does not exist.")]
    assert [(sync.outcome, sync.error) for sync in read_sync_log(home.warehouse)] == expected
    assert [row[:2] for row in home.rows(SYNCS)] == expected


def test_a_failed_export_is_in_the_syncs_record(home):
    home.write(chat())
    (home.root / "taken").write_text("a file")
    home.run("sync", "--export", "taken", code=1)
    assert home.rows("select outcome, records, error ^@ 'The export failed' from sync_runs") == [("partial", 4, True)]
