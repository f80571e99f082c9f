import json
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from builders import Log
from ccetl.answers.statusline.given import Limit, read_given
from ccetl.answers.statusline.line import parts_of_line
from ccetl.answers.statusline.readings import record_changes
from ccetl.base.errors import CcetlError
from ccetl.store.location import limit_readings

NOW = 1_780_000_000
STATUS = {
    "session_id": "s1",
    "rate_limits": {
        "seven_day": {"used_percentage": 99.6, "resets_at": NOW + 3 * 86400 + 4 * 3600},
        "five_hour": {"used_percentage": 42, "resets_at": NOW + 7500},
    },
    "context_window": {"current_usage": {"input_tokens": 9, "cache_read_input_tokens": 84_000, "output_tokens": 900}},
}


def five_hour(**limit):
    return json.dumps({"rate_limits": {"five_hour": limit}}).encode()


@pytest.mark.parametrize(
    ("given", "line"),
    [
        (json.dumps(STATUS).encode(), ["5h 42%, resets in 2h05m", "week 99%, resets in 3d4h", "context 84k"]),
        (b"\xef\xbb\xbf" + five_hour(used_percentage="7", resets_at=NOW - 1) + b"\r\n", ["5h 7%, since reset"]),
        (b'{"rate_limits": {"spend_limit": {"used_percentage": 104.5}}}', ["spend 104%"]),
        (five_hour(used_percentage=0, resets_at=NOW * 1000), ["5h 0%"]),
        *((five_hour(used_percentage=used), []) for used in (NOW, -1, True, None, [], float("nan"), 10**400)),
        (b'{"context_window": {"current_usage": null, "used_percentage": 12}, "rate_limits": [1]}', ["context 12%"]),
        *((junk, []) for junk in (b"", b"not json", b"[]", b"\xff\xfe", b'{"rate_limits": {"five_hour": 3}}')),
        pytest.param(b"[" * 100_000, [], id="deep"),
    ],
)
def test_the_line_has_what_makes_sense_in_the_input(tmp_path, given, line):
    assert parts_of_line(read_given(given), tmp_path, NOW) == line


def test_an_idle_terminals_old_share_is_no_change(tmp_path):
    for second, (used, resets_at) in enumerate([(4, 1), (4, 1), (42, 1), (4, 1), (42, 1), (4, 10)]):
        record_changes(tmp_path / "new", [Limit("five_hour", used, resets_at)], NOW + second)
    lines = map(json.loads, limit_readings(tmp_path / "new").read_text().splitlines())
    assert [(line["used_percentage"], line["resets_at"]) for line in lines] == [(4, 1), (42, 1), (4, 10)]


def test_todays_cost_is_as_of_the_last_sync(home):
    def shown(hours_later=0):
        return parts_of_line(read_given(b""), home.warehouse.root, datetime.now(UTC).timestamp() + 3600 * hours_later)

    now = datetime.now(UTC)
    home.warehouse.make_folder()
    (home.warehouse.root / "config.toml").write_text(f"timezone = 'Etc/GMT{now.hour - 12:+}'")  # It is about noon.
    log = Log(at=(now - timedelta(days=1)).replace(tzinfo=None).isoformat())
    log.respond("yesterday", input=0, output=1_000_000)
    log.wait(days=1)
    log.respond("today", input=0, output=200_000)
    log.respond("unpriced", model="local", input=0, output=1_000_000)
    home.write(log)
    home.run("sync")
    assert (shown(), shown(2), shown(24)) == (
        ["today $4.00+"],
        ["today $4.00+ (2h00m ago)"],
        ["today $0.00 (1d0h ago)"],
    )
    home.warehouse.prices.write_text("model,input,cache_write_5m,cache_write_1h,cache_read,output\nlocal,0,0,0,0,3")
    home.run("sync")
    assert shown() == ["today $7.00"]


def test_the_sessions_cost_is_shown_and_a_passed_limit_is_marked_even_before_the_next_sync(home):
    def shown(**status):
        given = read_given(json.dumps(status).encode())
        return " | ".join(parts_of_line(given, home.warehouse.root, datetime.now(UTC).timestamp()))

    assert shown(cost={"total_cost_usd": 1.5}) == "session $1.50"
    log = Log(at=(datetime.now(UTC) - timedelta(seconds=1)).replace(tzinfo=None).isoformat())
    log.respond("m1", input=0, output=200_000)
    home.write(log)
    home.run("sync")
    assert shown(session_id="s1", cost={"total_cost_usd": 1.5}) == "session $4.00 | today $4.00"
    (home.warehouse.root / "config.toml").write_text("[budget]\nday = 4\nmonth = 3.5\nsession = 5")
    marked = "session $6.00 OVER $5 | today $4.00 | month $4.00 OVER $3.50"
    assert shown(session_id="s1", cost={"total_cost_usd": 6}) == marked
    home.run("sync")
    assert shown(session_id="s1", cost={"total_cost_usd": 6}) == marked


def test_it_records_nothing_in_a_folder_that_is_no_warehouse(home):
    (home.root / "thesis.txt").touch()
    with pytest.raises(CcetlError, match="is no warehouse"):
        record_changes(home.root, [Limit("five_hour", 4, 1)], NOW)
    assert not limit_readings(home.root).parent.exists()


def test_it_records_before_the_first_sync_and_imports_nothing_slow(home):
    command = [sys.executable, "-X", "importtime", "-m", "ccetl", "statusline", "--passthrough"]
    given = json.dumps(STATUS).encode()
    done = subprocess.run(command, input=given, capture_output=True, timeout=60)
    imported = {line.split()[-1] for line in done.stderr.decode().splitlines()}
    assert (done.returncode, done.stdout, "ccetl.answers.statusline.line" in imported) == (0, given, True)
    assert imported & {"typer", "duckdb", "pyarrow", "orjson", "filelock", "dataclasses"} == set()
    log = Log()
    log.say("Hello")
    assert (home.sync(log).records, home.sync().records) == (3, 0)
    home.run("rebuild")
    home.run("verify")
    assert home.column("select detail ->> 'used_share' from stored.notes order by 1") == ["0.42", "0.996"]
    assert home.rows("select session_id, (select count(*) from events) from sessions") == [("s1", 1)]
    assert home.rows("from load_health where needs_attention") == []


def test_a_warehouse_that_cannot_be_written_to_costs_only_the_record(home):
    (home.root / "file").touch()
    with home.spawn("statusline", "--warehouse", home.root / "file", stdin=subprocess.PIPE) as process:
        out, err = process.communicate(five_hour(used_percentage=5).decode(), timeout=60)
    assert (process.returncode, out, "not recorded" in err) == (0, "5h 5% | not recorded\n", True)
