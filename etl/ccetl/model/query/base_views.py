"""The views in the schemas `stored` and `resolved`, which are the only SQL that names a path."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from datetime import date
from pathlib import Path

import orjson

from ccetl.formats.client import Abilities
from ccetl.formats.registry import coding_clients
from ccetl.model.pricing.table import PriceTable, Rate
from ccetl.model.query.quoting import literal, path_literal
from ccetl.store.cache import Cache, Segment
from ccetl.store.generation import Generation
from ccetl.store.sync_log import SyncRecord

# DuckDB builds a join's hash table from the side that it thinks smaller. These rank the tables by width, so that it
# never picks the side that holds the text.
_WIDTH_RANKS = {"events": 10**10, "blobs": 10**9, "tool_results": 10**9, "tool_uses": 10**8, "texts": 10**8}
_WIDTH_RANKS |= {"calls": 10**6, "user_lines": 10**6, "notes": 10**5, "agent_events": 10**4, "threads": 10**3}
_WIDTH_RANKS |= {"files": 100}
_RESOLVED_RANKS = {"blocks": 10**6, "event_facts": 10**5, "links": 10**6}
_RESOLVED_RANKS |= dict.fromkeys(("calls", "messages", "response_lines", "tool_calls"), 10**5)
_NUMBER = "[0-9]" * 8
_RATE_COLUMN_TYPES = {str: "varchar", bool: "boolean", date: "date", int: "bigint", float: "double"}
_SYNC_COLUMN_TYPES = {"started_at": "timestamptz", "outcome": "varchar", "error": "varchar"}


def of_parts(table: str, paths: Sequence[Path]) -> str:
    """One commit's rows, from its list of parts."""
    return f"select * from {_scan(_listed(paths), (_RESOLVED_RANKS | _WIDTH_RANKS)[table])}"


def of_live_markers(table: str, generation: Generation) -> str:
    """The rows committed whenever the view is read. The markers are on the left, so that they are listed first."""
    paths = path_literal(generation.root / "data" / table, "/[0-9]*[0-9].parquet")
    scan = _scan(paths, _WIDTH_RANKS[table], "filename = true")
    return f"""
        select parts.* exclude (filename)
        from stored.batches as batches
        inner join {scan} as parts on batches.name = left(right(parts.filename, 25), 17)"""


def live_batches(generation: Generation) -> str:
    """The markers that no wider one covers."""
    return f"""
        select right(file, 17) as name
        from glob({path_literal(generation.root / "commits", "/" + _NUMBER + "-" + _NUMBER)})
        qualify right(name, 8) > coalesce(max(right(name, 8)) over (
            order by left(name, 8), right(name, 8) desc rows between unbounded preceding and 1 preceding
        ), '')"""


def of_segments(table: str, cache: Cache, segments: Sequence[Segment], *, keep_family: bool = False) -> str:
    """One commit's resolved rows. With their family, they also say which segment they are in."""
    having = [segment for segment in segments if table in segment.parts]
    filled = [segment for segment in having if segment.parts[table].rows] or having[:1]
    scan = _scan(_listed([cache.part(segment, table) for segment in filled]), _RESOLVED_RANKS.get(table, 10**4))
    superseded = ", ".join(str(family) for segment in filled for family in segment.superseded)
    columns = f"*, {_segment_of('filename', table)} as segment" if keep_family else "* exclude (family)"
    return f"select {columns} from {scan}" + (f" where family not in ({superseded})" if superseded else "")


def of_spending(cache: Cache, segments: Sequence[Segment]) -> str:
    """In place of `resolved.calls`, with only the columns that both kinds of segment have."""
    tables = sorted({"calls" if segment.has_every_table else "spending" for segment in segments})
    rows = " union all by name ".join(f"({of_segments(table, cache, segments)})" for table in tables)
    return rows if "calls" in tables else f"select *, null::bigint as unlogged_output_tokens from ({rows})"


def of_part(path: Path) -> str:
    """The resolved rows of a part that is in no commit yet."""
    return f"select * exclude (family) from read_parquet({path_literal(path)}, hive_partitioning = false)"


def of_live_segments(table: str, cache: Cache) -> str:
    """The resolved rows of the latest commit, whenever the view is read. That is on the left, to be listed first."""
    paths = path_literal(cache.segments, f"/{_NUMBER}/{table}.parquet")
    scan = _scan(paths, _RESOLVED_RANKS.get(table, 10**4), "filename = true")
    return f"""
        select parts.* exclude (filename, family)
        from resolved.segments as segments
        inner join {scan} as parts on segments.name = {_segment_of("parts.filename", table)}
        where not list_contains(segments.superseded, parts.family)"""


def live_segments(cache: Cache) -> str:
    shape = '[{"name": "varchar", "superseded": ["bigint"]}]'
    return f"""
        select unnest(from_json(arg_max(content, filename)::json -> '$.segments', '{shape}'), max_depth := 2)
        from read_text({path_literal(cache.manifests, "/" + _NUMBER)})"""


def prices(table: PriceTable) -> str:
    types = {name: _RATE_COLUMN_TYPES[kind] for name, kind in Rate.__annotations__.items()}
    return of_rows(types, table.rates)


def clients() -> str:
    types = {"client": "varchar", "title": "varchar"} | dict.fromkeys(Abilities._fields, "boolean")
    return of_rows(types, [(client.name, client.title, *client.abilities) for client in coding_clients()])


def of_rows(types: Mapping[str, str], rows: Iterable[Iterable[object]]) -> str:
    """As one JSON text. DuckDB would parse and bind a list of values one by one, wherever the view is named."""
    content = literal(orjson.dumps([dict(zip(types, row, strict=True)) for row in rows]).decode())
    return f"select unnest(from_json({content}, {literal(orjson.dumps([types]).decode())}), max_depth := 2)"


def aliases(repositories: Mapping[str, Sequence[str]]) -> str:
    """Each pattern as a regular expression for one line of a text. The longest of those that fit wins."""
    rows = [(name, _alias_pattern(text), len(text)) for name, patterns in repositories.items() for text in patterns]
    return of_rows({"repository": "varchar", "pattern": "varchar", "specificity": "bigint"}, rows)


def _alias_pattern(text: str) -> str:
    """A folder, by its whole path or its last parts, with all below it. Case and the kind of slash do not matter."""
    parts = re.split(r"[/\\]+", re.sub(r"[/\\]+$", "", text))
    body = r"[/\\]".join(".*".join(rf"\Q{piece}\E" for piece in part.split("*")) for part in parts)
    return rf"(?im)(?:^|[/\\]){body}(?:$|[/\\])" if parts[0] else rf"(?im)^{body}(?:$|[/\\])"


def sync_types() -> dict[str, str]:
    return {field.name: _SYNC_COLUMN_TYPES.get(field.name, "bigint") for field in fields(SyncRecord)}


def syncs(sync_log: Path) -> str:
    types = sync_types()
    return f"""
        select *
        from read_ndjson({path_literal(sync_log)}, columns = {types}, ignore_errors = true, hive_partitioning = false)
        where started_at is not null"""


def _segment_of(filename: str, table: str) -> str:
    """The name of the segment that a part lies in, as an expression."""
    return f"left(right({filename}, {len(f'00000000/{table}.parquet')}), 8)"


def _listed(paths: Sequence[Path]) -> str:
    return f"[{', '.join(map(path_literal, paths))}]"


def _scan(paths: str, rank: int, *options: str) -> str:
    # Without this, a folder such as `user=me` above the warehouse would add a column.
    settings = ", ".join(["hive_partitioning = false", f"explicit_cardinality = {rank}", *options])
    return f"read_parquet({paths}, {settings})"
