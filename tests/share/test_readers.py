from datetime import UTC, date, datetime

import duckdb
import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest

from builders import Log
from ccetl.share.export.job import TABLES
from exports import TOTALS, read, rows, session
from sample_logs import write_sample

PLAIN_TYPES = {"int64", "double", "string", "bool", "date32[day]", "timestamp[us, tz=UTC]"}


def test_every_reader_gets_the_views_totals_from_plain_types(home, monkeypatch):
    monkeypatch.setattr("ccetl.share.export.partitions._BUFFER_BYTES", 10_000)
    write_sample(home.projects.parent, sessions=4)
    home.store(session("may", at="2026-05-05T10:00:00"))
    out = home.root / "out"
    home.run("export", out, "--with-text")

    (expected,) = home.rows(f"select {', '.join(f'sum({name})' for name in TOTALS)} from usage")
    for frame in (pd.read_parquet(out / "usage"), pl.read_parquet(out / "usage", hive_partitioning=True)):
        assert [frame[name].sum() for name in TOTALS] == pytest.approx(expected, abs=1e-8)
        assert set(frame["month"]) == {"2026-05", "2026-06"}
    (counts,) = home.rows(f"select {', '.join(f'(select count(*) from {table})' for table in TABLES)}")
    dictionary = (out / "_data_dictionary.md").read_text(encoding="utf-8")
    for table, count in zip(TABLES, counts, strict=True):
        assert read(out, table).num_rows == len(pd.read_parquet(out / table)) == count
        assert len(pl.read_parquet(out / table)) == count
        (schema,) = {pq.read_schema(path).remove_metadata() for path in (out / table).glob("*/*.parquet")}
        assert {str(kind) for kind in schema.types} <= PLAIN_TYPES
        assert "month" not in schema.names
        section = dictionary.partition(f"## {table}\n")[2].partition("\n## ")[0]
        assert [line.split()[1] for line in section.splitlines() if line.startswith("| ")][1:] == schema.names
    assert (read(out, "runs").num_rows, "cost_usd" in read(out, "runs").column_names) == (0, True)


def test_months_are_cut_in_utc_whatever_the_time_zone(home, monkeypatch):
    log = Log(at="2026-05-31T23:59:58")
    log.respond("may")
    log.respond("june")
    log.respond("never", timestamp=None)
    home.store(log)

    home.run("export", "out", "--timezone", "Asia/Tokyo", "--view", "monthly_usage")

    assert rows(home.root / "out", "usage", "month", "message_id", "ts") == [
        ("2026-05", "may", datetime(2026, 5, 31, 23, 59, 59, tzinfo=UTC)),
        ("2026-06", "june", datetime(2026, 6, 1, tzinfo=UTC)),
        ("undated", "never", None),
    ]
    assert rows(home.root / "out", "monthly_usage", "month", "calendar_month", "calls") == [
        ("2026-06", date(2026, 6, 1), 2),
        ("undated", None, 1),
    ]


def test_any_type_of_an_own_view_becomes_a_plain_one(home, monkeypatch):
    home.store(session("s1"))
    home.warehouse.own_views.mkdir()
    (home.warehouse.own_views / "it's [odd].sql").write_text("""
        select 1::hugeint as "a ""b", 2::utinyint as c, 1.5 as d, [1, 2] as e, {'k': 'v'} as f, '{}'::json as g,
            timestamp '2026-01-31 23:30:00' as h, interval 1 day as i, null as j""")

    home.run("export", "out", "--with-text", "--view", "It's [odd]", "--timezone", "America/Lima", "--label", "o'neil")

    table = read(home.root / "out", "it's [odd]")
    moment = datetime(2026, 1, 31, 23, 30, tzinfo=UTC)
    expected = ["o'neil", 1, 2, 1.5, "[1,2]", '{"k":"v"}', "{}", moment, "1 day", None, "2026-01"]
    assert [list(row.values()) for row in table.to_pylist()] == [expected]
    assert {str(kind) for kind in table.schema.types} <= PLAIN_TYPES


def test_exports_side_by_side_are_one_data_set(home, monkeypatch):
    for person in ("ada", "bo"):
        path = home.write(session(person, cwd=f"/home/{person}/shop"))
        home.run("sync", path, "--warehouse", person)
        home.run("export", f"team/{person}", "--label", person, "--view", "daily_usage", "--warehouse", person)

    with duckdb.connect() as connection:
        joined = connection.sql("""
            select usage.project, usage.source, events.type, usage.output_tokens
            from 'team/*/usage/*/*.parquet' as usage
            join 'team/*/events/*/*.parquet' as events using (file_id, byte_offset)
            join 'team/*/sessions/*/*.parquet' as sessions on usage.session_id = sessions.session_id
            order by all""").fetchall()
    assert joined == [("shop", "ada", "assistant", 10), ("shop", "bo", "assistant", 10)]
    days = pl.read_parquet("team/*/daily_usage/*/*.parquet").select("source", "day", "calls")
    assert sorted(days.rows()) == [("ada", date(2026, 6, 1), 1), ("bo", date(2026, 6, 1), 1)]
    assert len({path.name for path in home.root.glob("team/*/usage/*/*")}) == 2
    assert "another warehouse's export" in home.run("export", "team/ada", "--warehouse", "bo", code=1).err
