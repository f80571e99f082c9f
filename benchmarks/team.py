"""`make bench-team`: reports over 200 exports with 20 million calls, against the time and memory that they may take."""

import argparse
import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
from measuring import CCETL, measure, median, scratch_environment, size_of

import ccetl
from ccetl.share.export.record import RECORD, Part, checksum, parse_record
from sample_logs import write_sample

MONTHS = 12
SHARED_TENTHS = 1  # Of each export's calls are in a neighbour's too.
MOST_SECONDS, MOST_MEGABYTES = 11, 2000
# The sample's calls over and over, each with ids of its own, as long and as random as real ones.
CALLS = """
    with numbers as (
        select range as place, case when place % 10 < $shared then -1 - $export // 2 else $export end as owner,
            md5(concat_ws(' ', owner, $month, place)) as id, md5(concat_ws(' ', owner, $month, place // 40)) as group_id
        from range($calls)
    )
    select sample.* exclude (number) replace (
        $label as source, 'c' || left(id, 20) as call_id, 'msg_' || right(id, 24) as message_id,
        'req_' || left(md5(id), 24) as request_id, group_id as session_id, 't' || left(group_id, 20) as thread_id,
        'p' || right(group_id, 20) as turn_id, sample.output_tokens + (hash(id) % 100)::bigint as output_tokens,
        make_timestamptz(2026, $month, 1, 0, 0, 0, 'UTC') + to_milliseconds(place * (2419200000 // $calls)) as ts
    )
    from numbers join sample on place % (select count(*) from sample) = sample.number
"""


def write_team(folder, exports, calls):
    """Each is the sample's export, with its usage grown. Returns how many calls there are, once each."""
    write_sample(folder / "logs", sessions=4)
    warehouse = ccetl.Warehouse(folder / "warehouse")
    warehouse.sync(folder / "logs")
    model = warehouse.export(folder / "model", label="model").folder
    record = parse_record((model / RECORD).read_bytes())
    connection = duckdb.connect()
    files = [str(path) for path in model.glob("usage/*/*.parquet")]
    connection.read_parquet(files, hive_partitioning=False).select("*, row_number() over () - 1 as number").create(
        "sample"
    )
    for number in range(exports):
        label, root = f"person-{number:03}", folder / f"team/person-{number:03}"
        shutil.copytree(model, root, ignore=shutil.ignore_patterns("usage"))
        parts = [part for part in record.manifest.parts if part.table != "usage"]
        for month in range(1, MONTHS + 1):
            path = f"usage/month=2026-{month:02}/{record.part_name}"
            values = {"export": number, "label": label, "month": month, "shared": SHARED_TENTHS}
            rows = connection.sql(CALLS, params=values | {"calls": calls // exports // MONTHS + 1}).to_arrow_table()
            (root / path).parent.mkdir(parents=True)
            pq.write_table(rows, root / path, compression="snappy", store_schema=False)
            parts.append(Part(path, (root / path).stat().st_size, checksum(root / path), ""))
        manifest = replace(record.manifest, sources=[label], parts=parts)
        (root / RECORD).write_bytes(replace(record, manifest=manifest).encoded())
    everything = str(folder / "team/*/usage/*/*.parquet")
    return connection.execute("select count(*), count(distinct call_id) from read_parquet(?)", [everything]).fetchone()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--exports", type=int, default=200)
    parser.add_argument("--calls", type=int, default=20_000_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument(
        "--folder", type=Path, default=Path(__file__).parents[1] / "build/team-bench", help="Kept for the next run."
    )
    asked = parser.parse_args()
    folder = asked.folder.resolve() / f"{asked.exports}-{asked.calls}"
    if not (folder / "counts").exists():
        shutil.rmtree(folder, ignore_errors=True)
        rows, distinct = write_team(folder, asked.exports, asked.calls)
        (folder / "counts").write_text(f"{rows} {distinct}")
    rows, distinct = map(int, (folder / "counts").read_text().split())
    print(f"{asked.exports} exports, {size_of(folder / 'team') / 1e9:.1f} GB: {rows:,} rows of {distinct:,} calls.")
    environment = scratch_environment(folder / "home")
    (folder / "lead").mkdir(exist_ok=True)
    (folder / "lead/config.toml").write_text("price_factor = 0.85")
    whole = ["report daily_usage", "report daily_usage --warehouse lead", "report --by day --warehouse lead"]
    cases = {case: [] for case in (*whole, "report daily_usage --since 2026-12-02")}
    os.chdir(folder)
    for case, measures in cases.items():
        before = os.times()
        measures += [
            measure([*CCETL, *case.split(), "--from", folder / "team"], environment) for _ in range(asked.runs)
        ]
        cpu = (sum(os.times()[2:4]) - sum(before[2:4])) / asked.runs
        seconds, megabytes = median(measures)
        print(f"{case:<40}{seconds:6.1f} s{cpu:6.1f} CPU s{megabytes:7.0f} MB")
    os.environ |= environment
    ((counted,),) = ccetl.Exports(folder / "team").report("daily_usage").sum("calls").fetchall()
    seconds, megabytes = map(max, zip(*(median(cases[case]) for case in whole), strict=True))
    if counted != distinct:
        sys.exit(f"daily_usage has {counted:,} calls.")
    if seconds > MOST_SECONDS or megabytes > MOST_MEGABYTES:
        sys.exit(f"That is over the target of {MOST_SECONDS} s and {MOST_MEGABYTES} MB.")


if __name__ == "__main__":
    main()
