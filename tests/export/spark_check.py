"""Run by `make spark`, and not by `make test`, since it needs PySpark and a JDK."""

import pytest
from pyspark.sql import SparkSession
from sample_logs import write_sample

from ccetl.export.job import TABLES
from exports import TOTALS, session


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    builder = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
    builder = builder.config("spark.driver.host", "127.0.0.1").config("spark.sql.session.timeZone", "UTC")
    with builder.config("spark.sql.warehouse.dir", str(tmp_path_factory.mktemp("spark"))).getOrCreate() as spark:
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


def test_spark_reads_exports_side_by_side(home, spark):
    for person in ("ada", "bo"):
        home.run("sync", home.write(session(person)), "--warehouse", person)
        home.run("export", f"team/{person}", "--label", person, "--warehouse", person)

    usage = spark.read.option("recursiveFileLookup", "true").parquet(str(home.root / "team/*/usage"))

    assert sorted(map(tuple, usage.select("source", "output_tokens").collect())) == [("ada", 10), ("bo", 10)]
