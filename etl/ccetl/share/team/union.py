"""One table from many exports, with each row once."""

from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import duckdb

from ccetl.base.sql_files import sql_text
from ccetl.model.query.library import shipped_views
from ccetl.model.query.quoting import identifier, path_literal
from ccetl.share.export.record import ExportedFile
from ccetl.share.export.tables import exported_name
from ccetl.share.team.fetching import Fetcher
from ccetl.share.team.finding import DOWNLOADS, Export
from ccetl.share.team.lineage import table_types
from ccetl.share.team.once import key_across_machines, once_sql

MonthTest = Callable[[str], bool]
# Past this, the search for copies spills to disk.
_MEMORY_LIMIT = "1200MB"
# A row's copy_id is the number of its scan, of its file in that, and of the row in that.
_FILE_BITS, _ROW_BITS = 20, 32
_CONTESTED, _SUPERSEDED = sql_text("share/contested"), sql_text("share/superseded")
# The tables that hold what was said and done in a session, with the column that gives each row's time.
_TIMES_OF_CONTENT = {"turns": "started_at"} | dict.fromkeys(
    (
        "usage",
        "messages",
        "content_blocks",
        "tool_calls",
        "carried_results",
        "file_changes",
        "git_operations",
        "commits",
    ),
    "ts",
)


@dataclass(frozen=True)
class Union:
    """`rows` are the `copies` that count, and `outvoted` the others. Each names a view.

    `lacking` has the exports that each column is not in."""

    rows: str
    copies: str
    outvoted: str
    lacking: dict[str, list[Export]]


class Unions:
    def __init__(
        self, exports: list[Export], fetcher: Fetcher, run: Callable[[str], duckdb.DuckDBPyConnection]
    ) -> None:
        self._exports, self._fetcher, self._run = exports, fetcher, run
        self._files: dict[tuple[int, ExportedFile], Path] = {}
        self._unions: dict[tuple[str, frozenset[tuple[int, ExportedFile]]], Union] = {}
        run("create schema unions")
        self._scan_numbers = count()

    def of(self, table: str, is_wanted: MonthTest | None = None) -> Union:
        parts = [found for found in self._parts(table) if not is_wanted or is_wanted(found[1].month)]
        key = table, frozenset(parts)
        if key not in self._unions:
            self._unions[key] = self._create(table, f"unions.{table}_{len(self._unions)}", parts)
        return self._unions[key]

    def _create(self, table: str, name: str, parts: list[tuple[int, ExportedFile]]) -> Union:
        view = shipped_views()[table]
        exports = [self._exports[number] for number in sorted({number for number, _ in parts})]
        columns = [(export, export.columns[table]) for export in exports]
        scans = [_typed_nothing(table), *self._scans(table, parts)]
        lacking = {
            column: [export for export, held in columns if exported_name(table, column) not in held]
            for column in view.columns
        }
        key = ", ".join(map(identifier, key_across_machines(view)))
        # Older exports do not say when they stored a row. They come first, in an order that no label changes.
        with_key = "* replace (coalesce(stored_at, to_timestamp(export_number)) as stored_at)"
        with_key += f", row({key}) as row_key, hash({key}) >> {_FILE_BITS} as key_hash"
        self._run(f"create view {name}_copies as select {with_key} from ({_stacked(scans)})")
        rows = self._counted(table, name) if len(columns) > 1 else f"{name}_copies"
        others = f"semi join {name}_outvoted using (copy_id)" if len(columns) > 1 else "where false"
        self._run(f"create view {name}_others as from {name}_copies {others}")
        return Union(
            rows,
            f"{name}_copies",
            f"{name}_others",
            {column: exports for column, exports in lacking.items() if exports},
        )

    def _counted(self, table: str, name: str) -> str:
        """Sorting every row would take gigabytes, so only those that have a rival go through the table's rule."""
        self._run(f"set memory_limit = '{_MEMORY_LIMIT}'")
        self._run(f"create table {name}_contested as with copies as (from {name}_copies) from ({_CONTESTED})")
        files = self._run(f"select distinct unnest(file_numbers) from {name}_contested")
        numbers = ", ".join(["null", *(str(number) for (number,) in files.fetchall())])
        rivals = f"from {name}_copies semi join {name}_contested using (key_hash) where file_number in ({numbers})"
        outvoted = f"select copy_id from {table}_copies anti join ({once_sql(table)}) using (copy_id)"
        self._run(f"create table {name}_outvoted as with {table}_copies as materialized ({rivals}) {outvoted}")
        if ts := _TIMES_OF_CONTENT.get(table):
            copies = f"select copy_id, client, session_id, {ts} as row_ts from {name}_copies"
            self._run(f"insert into {name}_outvoted with copies as not materialized ({copies}) from ({_SUPERSEDED})")
        self._run(f"drop table {name}_contested; reset memory_limit")
        self._run(f"create view {name} as from {name}_copies anti join {name}_outvoted using (copy_id)")
        return name

    def _parts(self, table: str) -> list[tuple[int, ExportedFile]]:
        """A file that is in several exports, as when a folder was copied, is read once."""
        found = {
            part.checksum: (number, part)
            for number, export in reversed(list(enumerate(self._exports)))
            for part in export.parts
            if part.table == table
        }
        return list(found.values())

    def _scans(self, table: str, parts: list[tuple[int, ExportedFile]]) -> list[str]:
        """One for each set of columns, so that DuckDB need not open every file to plan a query."""
        new = [found for found in parts if found not in self._files]
        with ThreadPoolExecutor(DOWNLOADS) as pool:
            files = pool.map(lambda found: self._fetcher.fetch(self._exports[found[0]], found[1]), new)
            self._files |= zip(new, files, strict=True)
        alike = defaultdict(list)
        for number, part in parts:
            export, file = self._exports[number], self._files[number, part]
            alike[tuple(export.columns[table])].append((number, file))
        return [
            f"select *, {[number for number, _ in files]}[file_index::bigint + 1] as export_number, "
            f"file_index as file_number, (({next(self._scan_numbers) << _FILE_BITS}::bigint + file_index::bigint) "
            f"<< {_ROW_BITS}) + file_row_number as copy_id "
            f"from read_parquet([{', '.join(path_literal(file) for _, file in files)}], hive_partitioning = false)"
            for files in alike.values()
        ]


def _typed_nothing(table: str) -> str:
    """No rows, and every column that an export can have."""
    types = {column: "varchar" if kind.endswith("[]") else kind for column, kind in table_types()[table].items()}
    types |= {exported_name(table, column): kind for column, kind in types.items()}
    types |= dict.fromkeys(("repository_id", "repository_path", "project_path"), "varchar")
    types |= {
        "stored_at": "timestamptz",
        "line_id": "varchar",
        "export_number": "integer",
        "file_number": "ubigint",
        "copy_id": "bigint",
    }
    return f"select {', '.join(f'null::{kind} as {identifier(name)}' for name, kind in types.items())} where false"


def _stacked(queries: list[str]) -> str:
    return " union all by name ".join(f"({query})" for query in queries)
