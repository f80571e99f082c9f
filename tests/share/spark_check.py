"""Run by `make spark`, and not by `make test`, since it needs PySpark and a JDK."""

import pytest
from pyspark.sql import SparkSession

from ccetl.share.export.tables import TABLES
from ccetl.share.team.once import once_sql
from exports import TOTALS, session
from sample_logs import write_sample


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    builder = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
    builder = builder.config("spark.driver.host", "127.0.0.1").config("spark.sql.session.timeZone", "UTC")
    with (
        builder.config("spark.sql.shuffle.partitions", 2)
        .config("spark.sql.warehouse.dir", str(tmp_path_factory.mktemp("spark")))
        .getOrCreate() as spark
    ):
        yield spark


def test_spark_gets_the_views_totals_from_plain_types(home, spark):
    write_sample(home.projects.parent, sessions=8)
    home.sync(session("may", at="2026-05-31T23:59:00"))
    home.run("export", "out", "--with-text")

    for table in TABLES:
        frame = spark.read.parquet(str(home.root / "out" / table))
        assert [frame.count()] == home.column(f"select count(*) from {table}")
        assert {kind for _, kind in frame.dtypes} <= {"bigint", "double", "string", "boolean", "date", "timestamp"}
        frame.createOrReplaceTempView(table)
    sums = ", ".join(f"sum({name})" for name in TOTALS)
    query = f"select month(ts), {sums} from usage group by 1 order by 1"
    assert [pytest.approx(tuple(row), abs=1e-8) for row in spark.sql(query).collect()] == home.rows(query)


def test_spark_counts_each_thing_once_in_exports_that_overlap(home, spark):
    write_sample(home.projects.parent, sessions=9)
    logs = sorted(home.projects.glob("*/*.jsonl"), key=lambda path: path.name)
    whole = logs[4].read_bytes()
    for person, own in {"ada": logs[:6], "bo": logs[3:]}.items():
        # The first machine's copy of one session stops halfway.
        logs[4].write_bytes(whole if person == "bo" else b"".join(whole.splitlines(keepends=True)[:20]))
        agents = [folder for log in own if (folder := log.with_suffix("")).is_dir()]
        home.run("sync", *own, *agents, "--warehouse", person)
        home.run("export", f"team/{person}", "--label", person, "--warehouse", person)
    home.sync()
    sums = ", ".join(f"sum({name})" for name in TOTALS)
    questions = {
        "usage": f"select canonical_model, count(*), {sums} from usage group by 1 order by 1",
        "tool_calls": "select tool_name, outcome, count(*) from tool_calls group by 1, 2 order by 1, 2",
        "sessions": "select count(*), sum(prompts) from sessions",
        "threads": "select count(*) from threads",
        "turns": "select count(*) from turns",
        "subagents": "select delivery, count(*) from subagents group by 1 order by 1",
    }

    for table, question in questions.items():
        copies = spark.read.options(recursiveFileLookup=True, mergeSchema=True).parquet(
            str(home.root / "team/*" / table)
        )
        copies.createOrReplaceTempView(f"{table}_copies")
        once = spark.sql(once_sql(table))
        once.createOrReplaceTempView(table)
        assert once.count() < copies.count()
        assert [pytest.approx(tuple(row), abs=1e-8) for row in spark.sql(question).collect()] == home.rows(question)
