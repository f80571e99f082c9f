"""An in-memory DuckDB that runs the steps of `sql/resolve/` over the stored rows of some files."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from ccetl.model.query import base_views
from ccetl.model.query.engine import connect
from ccetl.model.query.library import View, resolve_queries, resolve_steps
from ccetl.model.query.quoting import literal
from ccetl.model.query.view_graph import ViewGraph
from ccetl.model.resolve.families import Member, bytes_in
from ccetl.model.resolve.steps import run_steps
from ccetl.store.cache import Cache, Segment
from ccetl.store.generation import SCHEMA_BATCH, TABLES, Batch, Generation, cover_of
from ccetl.store.markers import PartSize

Plan = dict[str, list[str]]  # The steps in order, each with the tables in memory that it reads.
LINKS = "resolved.links"
# These hold little text. Copying them once is quicker than opening their parts for each of many steps.
_READ_OFTEN = ("files", "threads", "user_lines", "agent_events", "notes")
SPENDING = "_spending"
_READ_BY_THE_JOB = ("_sightings", "resolved.calls")
_LINKS_OF_FAMILIES = "select distinct link_key, family from resolved.links join members using (file_id) order by all"
# Sorting makes a part smaller, and lets a query for one session pass over most of it.
_ROWS_OF_FAMILIES = """
    select resolved_rows.*, family from ({}
    ) as resolved_rows join members using (file_id)
    order by family, columns('^(file_id|byte_offset)$')"""
# Past this, DuckDB spills to disk. Not everything can, so a family of gigabytes may take half its own size.
_MEMORY_BYTES = 450_000_000
# Below this, planning takes longer than running, and a second thread and these optimizers cost more than they save.
_LITTLE_BYTES = 8 << 20
_FOR_LITTLE = """
    set threads = 1;
    set disabled_optimizers = 'statistics_propagation, compressed_materialization, common_subplan'"""
_FOR_MUCH = "reset threads; reset disabled_optimizers"


class Resolver:
    def __init__(self, generation: Generation, cache: Cache, plan: Plan | None, spill: Path) -> None:
        self._generation, self._cache = generation, cache
        self._steps = resolve_steps()
        self._live = generation.live_batches()
        self._checked: set[Path] = set()
        self._settings = _FOR_MUCH
        self.connection = connect(spill)
        self.connection.execute(f"set memory_limit = '{_MEMORY_BYTES}B'")
        self.connection.execute("set enable_external_file_cache = false; set parquet_metadata_cache = false")
        self.connection.execute("create schema stored; create schema resolved; create schema cached")
        _create(self.connection, "table", "stored.clients", base_views.clients())
        self.plan = plan or self._make_plan()
        self._linking = self._up_to(LINKS)

    def rows(self, query: View) -> list[Any]:
        return self.connection.execute(query.sql).fetchall()

    def put(self, table: str, columns: dict[str, str], rows: Iterable[Iterable[object]]) -> None:
        _create(self.connection, "table", table, base_views.of_rows(columns, rows))

    def open_cached(self, segments: list[Segment], tables: Iterable[str]) -> None:
        for table in tables:
            sql = base_views.of_segments(table, self._cache, segments, keep_family=True)
            _create(self.connection, "view", f"cached.{table}", sql)

    def earlier_families(self, files: Collection[Member], segments: list[Segment]) -> list[Any]:
        """The cached families that hold an earlier state of some of these files."""
        self._choose(files)
        return self._families("select family from cached.members semi join chosen using (file_id)", segments)

    def linked_families(self, segments: list[Segment]) -> list[Any]:
        """The cached families that share a link with the files that were last linked."""
        # This reads a column of the whole history, so it is kept lean: `members` leaves out the superseded families.
        links = [self._cache.part(segment, "links") for segment in segments if "links" in segment.parts]
        self.connection.execute("reset threads")
        linked = f"select family from ({base_views.of_parts('links', links)}) semi join {LINKS} using (link_key)"
        families = self._families(linked, segments)
        self.connection.execute(self._settings)
        return families

    def _families(self, numbers: str, segments: list[Segment]) -> list[Any]:
        if not segments:
            return []
        self.open_cached(segments, ["members"])
        _create(self.connection, "view", "touched", numbers)
        return self.rows(resolve_queries()["touched_families"])

    def _choose(self, files: Collection[Member]) -> None:
        self.put("chosen", {"file_id": "bigint"}, ([file.file_id] for file in files))

    def open_stored(self, files: Collection[Member], tables: Iterable[str] = TABLES) -> None:
        self._choose(files)
        self._settings = _FOR_LITTLE if bytes_in(files) < _LITTLE_BYTES else _FOR_MUCH
        self.connection.execute(self._settings)
        numbers = {number for file in files for number in file.batches}
        batches = sorted({batch for number in numbers if (batch := cover_of(Batch(number, number), self._live))})
        sizes = {batch: self._generation.parts_of(batch) for batch in batches}
        for table in tables:
            paths = [self._checked_part(table, batch, parts[table]) for batch, parts in sizes.items() if table in parts]
            scan = base_views.of_parts(table, paths or [self._generation.part(table, SCHEMA_BATCH)])
            kind = "table" if table in _READ_OFTEN else "view"
            _create(self.connection, kind, f"stored.{table}", f"{scan} semi join chosen using (file_id)")

    def link(self, files: Collection[Member]) -> None:
        limit = max(_MEMORY_BYTES, bytes_in(files) // 2)
        self.connection.execute(f"set memory_limit = '{limit}B'")
        self.open_stored(files)
        for _ in run_steps(self._linking, self.connection, self._make):
            pass

    def resolve(self, draft: Path) -> dict[str, PartSize]:
        """Run the other steps, and write each cached table. A table is dropped once no later step reads it."""
        wanted = self.plan if self._cache.has_every_table else self._up_to(SPENDING)
        steps = {name: reads for name, reads in wanted.items() if name not in self._linking}
        steps[LINKS] = []
        for name, reads in steps.items():
            steps[name] = sorted({*reads, *steps[SPENDING]}) if SPENDING in reads else reads
        readers = Counter([*_READ_BY_THE_JOB, *(read for reads in steps.values() for read in reads)])
        parts = {}

        def run(cursor: duckdb.DuckDBPyConnection, name: str) -> None:
            table = "spending" if name == SPENDING and not self._cache.has_every_table else name.partition(".")[2]
            if name == SPENDING and not table:
                _create(cursor, "view", name, self._steps[name].sql)  # It is wide, and has one reader.
                return
            if not table:
                self._make(cursor, name)
                return
            query = _LINKS_OF_FAMILIES if name == LINKS else _ROWS_OF_FAMILIES.format(self._steps[name].sql)
            with self._blaming(name):
                parts[table] = write_part(cursor, draft, table, query)
            if readers[name]:
                # Later steps read few of its columns, so the part serves them for less than a table would cost.
                _create(cursor, "view", name, base_views.of_part(draft / f"{table}.parquet"))

        for name in run_steps(steps, self.connection, run):
            readers.subtract(steps[name])
            for read in steps[name] if self._settings == _FOR_MUCH else ():  # Small tables are not worth the time.
                if not readers[read] and read != SPENDING and read.startswith(("_", "stored.")):
                    self.connection.execute(f"drop table {read}")
        return parts

    def _up_to(self, last: str) -> Plan:
        return dict(list(self.plan.items())[: list(self.plan).index(last) + 1])

    def _make_plan(self) -> Plan:
        """First the steps that lead to the links, which decide what files the others need. Then those of spending."""
        graph = ViewGraph(self._steps, self.connection)
        order = [*graph.in_order([LINKS]), *graph.in_order([SPENDING]), *graph.in_order(self._steps)]
        return {
            name: sorted(
                graph.references(self._steps[name]) & {*self._steps, *(f"stored.{table}" for table in _READ_OFTEN)}
            )
            for name in order
        }

    def _make(self, cursor: duckdb.DuckDBPyConnection, name: str) -> None:
        with self._blaming(name):
            _create(cursor, "table", name, self._steps[name].sql)

    @contextmanager
    def _blaming(self, name: str) -> Iterator[None]:
        try:
            yield
        except (duckdb.BinderException, duckdb.CatalogException, duckdb.ParserException) as error:
            raise self._steps[name].broken(error) from error

    def _checked_part(self, table: str, batch: Batch, size: PartSize) -> Path:
        """DuckDB does not look at checksums, so a flipped bit would become a wrong figure."""
        path = self._generation.part(table, batch)
        if path not in self._checked:
            size.check(path)
            self._checked.add(path)
        return path


def write_part(connection: duckdb.DuckDBPyConnection, draft: Path, table: str, query: str) -> PartSize:
    path = draft / f"{table}.parquet"
    options = "format parquet, compression zstd, compression_level 1, parquet_version v2, write_bloom_filter false"
    ((rows,),) = connection.execute(f"copy ({query}) to {literal(str(path))} ({options})").fetchall()
    return PartSize.of(path, rows)


def _create(connection: duckdb.DuckDBPyConnection, kind: str, name: str, query: str) -> None:
    options = "with (defer_binding)" if kind == "view" else ""
    connection.execute(f"create or replace {kind} {name} {options} as {query}")
