"""Rows into Arrow into Parquet. This is the slow import, so a sync with nothing to do never gets here."""

import secrets
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from itertools import accumulate
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import pyarrow as pa
import pyarrow.parquet as pq

from ccetl.base.errors import DamageError
from ccetl.formats.rows import Rows
from ccetl.store import disk
from ccetl.store.cursor import Cursor
from ccetl.store.generation import TABLES, Staged
from ccetl.store.markers import PartSize

_ROW_TYPES = {"files": Cursor} | {table: get_args(rows)[0] for table, rows in get_type_hints(Rows).items()}
_ARROW_TYPES = {
    bool: pa.bool_(),
    int: pa.int64(),
    str: pa.string(),
    bytes: pa.binary(),
    list[str]: pa.list_(pa.string()),
    "timestamp": pa.timestamp("us", tz="UTC"),
    "json": pa.json_(),
}
_SALVAGED_ROWS = 256
_DELTA_ENCODINGS = {pa.int64(): "DELTA_BINARY_PACKED", pa.string(): "DELTA_LENGTH_BYTE_ARRAY"}


def stage(rows: Rows, cursors: list[Cursor], scratch: Path) -> Staged:
    tables: dict[str, Sequence[Any]] = {"files": [cursor._replace(carry="") for cursor in cursors], **vars(rows)}
    folder = new_folder(scratch)
    return Staged(folder, {name: _write(folder, name, rows) for name, rows in tables.items() if rows}, cursors)


def stage_schemas(scratch: Path) -> Staged:
    folder = new_folder(scratch)
    return Staged(folder, {table: _write(folder, table, []) for table in TABLES}, [])


def schema_of(table: str) -> pa.Schema:
    return _layout(table)[0]


def new_folder(scratch: Path) -> Path:
    folder = scratch / secrets.token_hex(8)
    disk.make_folder(folder)
    return folder


@contextmanager
def part_writer(path: Path, table: str) -> Iterator[pq.ParquetWriter]:
    schema, repetitive = _layout(table)
    deltas = {field.name: _DELTA_ENCODINGS.get(field.type) for field in schema if field.name not in repetitive}
    with (
        disk.create(path) as file,
        pq.ParquetWriter(
            file,
            schema,
            compression="zstd",
            compression_level={name: 3 if name == "raw" else 2 for name in schema.names},
            data_page_size=8 << 20,  # Large pages let zstd find the repeats between lines.
            use_dictionary=repetitive,
            column_encoding={name: encoding for name, encoding in deltas.items() if encoding},
            write_statistics=["file_id"],
            write_page_checksum=True,
            store_schema=False,
        ) as writer,
    ):
        yield writer


def row_groups(path: Path, rows: int | None = None, columns: list[str] | None = None) -> Iterator[pa.Table]:
    """Read a part, checking its pages' checksums, and its row count if one is given."""
    with _opened(path) as part:
        if rows not in (None, part.metadata.num_rows):
            raise DamageError(f"The part {path} has {part.metadata.num_rows} rows, and its marker says {rows}")
        if absent := set(columns or ()) - set(part.schema_arrow.names):
            raise DamageError(f"The part {path} has no column {min(absent)}")
        for number in range(part.num_row_groups):
            yield part.read_row_group(number, columns=columns, use_threads=False)


def readable_rows(part: Path | bytes, columns: list[str]) -> Iterator[pa.Table]:
    """All that comes before the first damaged page in each row group."""
    unreadable = OSError, ValueError, LookupError, pa.ArrowException
    source = pa.BufferReader(part if isinstance(part, bytes) else disk.read(part))
    with suppress(*unreadable):
        file = pq.ParquetFile(source, page_checksum_verification=True, arrow_extensions_enabled=True)
        for number in range(file.num_row_groups if set(columns) <= set(file.schema_arrow.names) else 0):
            with suppress(*unreadable):
                for batch in file.iter_batches(_SALVAGED_ROWS, [number], columns, use_threads=False):
                    batch.validate()
                    yield pa.Table.from_batches([batch])


@contextmanager
def _opened(path: Path) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(path, page_checksum_verification=True, arrow_extensions_enabled=True) as part:
            yield part
    except FileNotFoundError as error:
        raise DamageError(f"The part {path} is missing") from error
    except PermissionError:
        raise
    except (OSError, UnicodeDecodeError, pa.ArrowException) as error:
        raise DamageError(f"The part {path} is unreadable ({str(error).strip()})") from error


def as_bytes(column: pa.ChunkedArray) -> list[bytes | None]:
    """A JSON column's values, without the cost of decoding them."""
    return [value for chunk in column.chunks for value in chunk.storage.view(pa.binary()).to_pylist()]


def _write(folder: Path, table: str, rows: Sequence[Any]) -> PartSize:
    schema, _ = _layout(table)
    path = folder / f"{table}.parquet"
    with part_writer(path, table) as writer:
        if rows:
            columns = [
                _array(values, field.type) for values, field in zip(zip(*rows, strict=True), schema, strict=True)
            ]
            writer.write_table(pa.Table.from_arrays(columns, schema=schema))
    return PartSize.of(path, len(rows))


def _array(values: Sequence[Any], arrow_type: pa.DataType) -> pa.Array:
    """The JSON is most of the bytes. pyarrow would copy it again each time that its buffer grew."""
    if arrow_type == _ARROW_TYPES["json"]:
        # orjson has already checked that these bytes are UTF-8.
        present = [value or b"" for value in values]
        buffers = [array("i", accumulate(map(len, present), initial=0)), b"".join(present)]
        is_valid = pa.array([value is not None for value in values], pa.bool_()).buffers()[1]
        text = pa.Array.from_buffers(pa.string(), len(values), [is_valid, *map(pa.py_buffer, buffers)])
        return pa.ExtensionArray.from_storage(arrow_type, text)
    return pa.array(values, arrow_type)


@cache
def _layout(table: str) -> tuple[pa.Schema, list[str]]:
    """A table's schema, from its row type's annotations, and the columns that are worth a dictionary."""
    fields, repetitive = [], []
    for name, annotation in get_type_hints(_ROW_TYPES[table], include_extras=True).items():
        python_type, mark = get_args(annotation) if get_origin(annotation) is Annotated else (annotation, None)
        python_type = get_args(python_type)[0] if isinstance(python_type, UnionType) else python_type
        fields.append(pa.field(name, _ARROW_TYPES.get(mark) or _ARROW_TYPES[python_type]))
        if mark is None:
            repetitive.append(name)
    return pa.schema(fields), repetitive
