"""Takes the secrets out of a database's text beneath its views, before any of them cuts or rewrites it."""

import re
import secrets
from collections.abc import Collection, Iterable, Iterator
from functools import partial

import duckdb
import pyarrow as pa

from ccetl.archive.secrets.copies import Finder, needles_of
from ccetl.archive.secrets.redaction import redacted_values
from ccetl.archive.secrets.scanner import hits_in, texts_in
from ccetl.archive.secrets.search import find_secrets
from ccetl.archive.stored_bytes import StoredBytes
from ccetl.base.sql_files import sql_text
from ccetl.model.query.database import Database
from ccetl.model.query.engine import streamed
from ccetl.model.query.quoting import identifier
from ccetl.store.passages import passages

# These are large. In a stored table they hold only text of their own file, so only files with a copy are searched.
_BULK = ("raw", "text", "input", "data", "original")
_JOINED_ON = ("_id", "_ids", "uuid", "line_end")


def hide_secrets(database: Database, session_id: str | None = None) -> int:
    """Returns how many there are, in one session or in all that the filters leave."""
    if database.exports:
        values = streamed(database.execute(sql_text("commands/secrets/titles")))
        found = [
            {text}
            for text in {
                hit.written for (value,) in values for hit in hits_in(*texts_in(value.encode(), is_json=False))
            }
        ]
        finder, in_scope, with_copies = _finder(found), None, None
    else:
        rows = database.rows(sql_text("commands/secrets/files"), {"session_id": session_id})
        stored = StoredBytes(database.warehouse.generation())
        in_scope = stored.cursors.keys() & {row["file_id"] for row in rows}
        found = [secret.texts for secret in find_secrets(stored, in_scope, key="")]
        finder = _finder(found)
        with_copies = _files_with_copies(finder, stored, in_scope if found else ())
        stored.check()  # What could not be searched must not go out.
    if found:
        database.rewrite_tables(partial(_redacted_table, finder, in_scope, with_copies))
    return len(found)


def _finder(found: Iterable[set[str]]) -> Finder:
    return Finder(needle for texts in found for text in texts for needle in needles_of(text, is_secret=True))


def _files_with_copies(finder: Finder, stored: StoredBytes, file_ids: Collection[int]) -> set[int]:
    holders: set[int] = set()
    for file, _, data in stored.windows(file_ids, finder.reach):
        if file.file_id not in holders and any(map(finder.copies_in, passages(data, is_json=file.is_json))):
            holders.add(file.file_id)
    return holders


def _redacted_table(
    finder: Finder,
    in_scope: set[int] | None,
    with_copies: set[int] | None,
    connection: duckdb.DuckDBPyConnection,
    table_name: str,
    sql: str,
) -> str:
    """The rows that hold a secret are copied, redacted, into a table. The others are read from where they are."""
    kinds = {name: kind for name, kind, *_ in connection.execute(f"describe {sql}").fetchall()}
    prefix, joins, columns, tests = f"_redacted_{secrets.token_hex(4)}", list[str](), list[str](), list[str]()
    for name, kind in _text_columns(kinds):
        value = f"source.{identifier(name)}" if kind in ("VARCHAR", "BLOB") else f"source.{identifier(name)}::json"
        value = value if kind == "BLOB" else f"{value}::varchar"
        chosen = _in_files(with_copies if name in _BULK and table_name.startswith("stored.") else in_scope, kinds)
        query = f"select {'' if name in _BULK else 'distinct'} {value} as v from ({sql}) as source where {chosen}"
        values = (row[0] for row in streamed(connection.execute(f"{query} and v is not null")))
        if changes := redacted_values(finder, values, is_json=kind != "VARCHAR", is_title=name not in _BULK):
            table = f"{prefix}_{len(joins)}"
            connection.from_arrow(pa.table({"old": list(changes), "new": list(changes.values())})).create(table)
            new = f"{table}.new" if kind in ("VARCHAR", "BLOB") else f"try_cast({table}.new::json as {kind})"
            joins.append(f"left join {table} on {value} = {table}.old")
            tests.append(f"{table}.old is not null")
            columns.append(f"case when {tests[-1]} then {new} else source.{identifier(name)} end as {identifier(name)}")
    if not joins:
        return sql
    redacted = f"select source.* replace ({', '.join(columns)}) from ({sql}) as source"
    if not (keys := [name for name in ("file_id", "byte_offset") if name in kinds]):
        return f"{redacted} {' '.join(joins)}"
    # A row that comes from no one line has a null key, which a plain join would not match.
    is_held = " and ".join(f"source.{key} is not distinct from held.{key}" for key in keys)
    holders = (
        f"select {', '.join(keys)} from ({sql}) as source {' '.join(joins)} "
        f"where {_in_files(in_scope, kinds)} and ({' or '.join(tests)})"
    )
    connection.execute(
        f"create table {prefix} as {redacted} semi join ({holders}) as held on {is_held} {' '.join(joins)}"
    )
    return f"select * from ({sql}) as source anti join {prefix} as held on {is_held} union all from {prefix}"


def _in_files(file_ids: set[int] | None, columns: Collection[str]) -> str:
    """A condition that also takes any row that does not say which file it is from."""
    if file_ids is None or "file_id" not in columns:
        return "true"
    return f"(file_id is null or file_id in (select unnest({sorted(file_ids)}::bigint[])))"


def _text_columns(kinds: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Ids are left as they are, since rows are joined by them."""
    for name, kind in kinds.items():
        if re.search("VARCHAR|JSON|BLOB", kind) and not name.endswith(_JOINED_ON):
            yield name, kind
