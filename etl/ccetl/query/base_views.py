"""The views in the schema `stored`, which the library reads. They are the only SQL that names a path."""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

from ccetl.pricing.table import PriceTable, Rate
from ccetl.query.quoting import identifier, literal, path_literal
from ccetl.store.generation import Generation
from ccetl.store.runs import Run

# DuckDB builds a join's hash table from the side that it thinks smaller. These rank the tables by width, so that it
# never picks the side that holds the text.
_WIDTH_RANKS = {"events": 10**10, "blobs": 10**9, "tool_results": 10**9, "tool_uses": 10**8, "texts": 10**8}
_WIDTH_RANKS |= {"calls": 10**6, "user_lines": 10**6, "notes": 10**5, "agent_events": 10**4, "threads": 10**3}
_WIDTH_RANKS |= {"files": 100}
_RUN_COLUMN_TYPES = {"started_at": "timestamptz", "outcome": "varchar", "error": "varchar"}


def of_parts(table: str, paths: Sequence[Path]) -> str:
    """One commit's rows, from its list of parts."""
    return f"select * from {_scan(table, '[' + ', '.join(map(path_literal, paths)) + ']')}"


def of_live_markers(table: str, generation: Generation) -> str:
    """The rows committed whenever the view is read. The markers are on the left, so that they are listed first."""
    scan = _scan(table, path_literal(generation.root / "data" / table, "/[0-9]*[0-9].parquet"), "filename = true")
    return f"""
        select parts.* exclude (filename)
        from stored.batches as batches
        inner join {scan} as parts on batches.name = left(right(parts.filename, 25), 17)"""


def live_batches(generation: Generation) -> str:
    """The markers that no wider one covers."""
    return f"""
        select right(file, 17) as name
        from glob({path_literal(generation.root / "commits", "/" + "[0-9]" * 8 + "-" + "[0-9]" * 8)})
        qualify right(name, 8) > coalesce(max(right(name, 8)) over (
            order by left(name, 8), right(name, 8) desc rows between unbounded preceding and 1 preceding
        ), '')"""


def prices(table: PriceTable) -> str:
    rows = ", ".join(f"({', '.join(map(literal, rate))})" for rate in table.rates)
    return f"select * from (values {rows}) as rates ({', '.join(map(identifier, Rate._fields))})"


def runs(run_log: Path) -> str:
    types = {field.name: _RUN_COLUMN_TYPES.get(field.name, "bigint") for field in fields(Run)}
    return f"""
        select *
        from read_ndjson({path_literal(run_log)}, columns = {types}, ignore_errors = true, hive_partitioning = false)
        where started_at is not null"""


def _scan(table: str, paths: str, *options: str) -> str:
    # Without this, a folder such as `user=me` above the warehouse would add a column.
    settings = ", ".join(["hive_partitioning = false", f"explicit_cardinality = {_WIDTH_RANKS[table]}", *options])
    return f"read_parquet({paths}, {settings})"
