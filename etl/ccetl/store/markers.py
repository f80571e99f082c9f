"""A batch's marker: three lines of checksummed JSON, so that a query need read only the first.

1. Each part's size and hash, and an index of the batch's files.
2. The cursors.
3. The hashes of the markers and parts that the batch was merged from.
"""

import errno
import os
import struct
import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import orjson
from xxhash import xxh3_64

from ccetl.base.errors import DamageError
from ccetl.store import checksummed
from ccetl.store.cursor import Cursor, plain_name
from ccetl.store.shapes import has_shape

_LINES = "parts", "cursors", "replaced"


class PartSize(NamedTuple):
    rows: int
    bytes: int
    digest: int = 0

    @classmethod
    def of(cls, path: Path, rows: int) -> "PartSize":
        digest = xxh3_64()
        with path.open("rb") as file:
            while data := file.read(1 << 20):
                digest.update(data)
            return cls(rows, file.tell(), digest.intdigest())

    def check(self, path: Path, *, is_thorough: bool = True) -> None:
        """Raises unless the part is as it was written. The quick check goes by its length."""
        if not path.is_file():
            raise DamageError(f"The part {path} is missing")
        try:
            if path.stat().st_size != self.bytes or (is_thorough and self.of(path, self.rows) != self):
                raise DamageError(f"The part {path} has been altered")
        except OSError as error:
            if error.errno != errno.EIO:
                raise
            raise DamageError(f"The disk cannot read the part {path}") from error


class Header(NamedTuple):
    parts: dict[str, PartSize]
    digest: int  # Of all the parts together.
    file_index: str | None  # `index_key` of each file's path, name and id, as four bytes each, in hexadecimal.

    def mentions_any(self, keys: set[int]) -> bool:
        packed = bytes.fromhex(self.file_index or "")
        return not keys.isdisjoint(struct.unpack(f"<{len(packed) // 4}I", packed))


def index_key(value: str | int) -> int:
    return zlib.crc32(str(value).encode(errors="replace"))


def encode(parts: dict[str, PartSize], cursors: list[Cursor], replaced: Iterable[int]) -> bytes:
    keys = sorted({index_key(value) for file in cursors for value in (file.path, plain_name(file.path), file.file_id)})
    header = {"parts": parts, "file_index": struct.pack(f"<{len(keys)}I", *keys).hex()}
    table = [Cursor._fields, *map(tuple, cursors)]  # A row of names and then rows of values, which is quick to read.
    lines: list[dict[str, Any]] = [header, {"cursors": table}, {"replaced": list(replaced)}]
    return b"\n".join(map(checksummed.dumps, lines))


def read_header(marker: str | Path) -> Header:
    """Several steps of one command need every header, so each is read once for as long as its file stays the same."""
    stat = os.stat(marker)
    return _header(os.fspath(marker), (stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))


@lru_cache(maxsize=1 << 14)
def _header(marker: str, signature: tuple[int, ...]) -> Header:
    line = _line(marker, "parts", dict)
    if not all(type(size) is list and list(map(type, size)) == [int, int, int] for size in line["parts"].values()):
        raise _unreadable(marker)
    parts = {table: PartSize(*size) for table, size in line["parts"].items()}
    return Header(parts, sum(part.digest for part in parts.values()) % 2**53, line.get("file_index"))


def read_cursors(marker: Path) -> list[Cursor]:
    saved = _line(marker, "cursors", list)["cursors"]
    try:
        if saved[:1] == [list(Cursor._fields)]:
            return list(map(Cursor._make, saved[1:]))
        if saved and isinstance(saved[0], list):  # Another format's columns.
            saved = [dict(zip(saved[0], row, strict=True)) for row in saved[1:]]
        return [Cursor.from_saved(cursor) for cursor in saved]  # Formats 1 and 2 name each value.
    except (TypeError, ValueError) as error:
        raise _unreadable(marker) from error


def read_replaced(marker: Path) -> set[int]:
    return set(_line(marker, "replaced", list[int])["replaced"])


def check(marker: Path) -> None:
    """Raises unless every line is sound."""
    _line(marker, "parts", dict)  # Not `read_header`, which remembers.
    read_cursors(marker)
    if read_header(marker).file_index is not None:  # An earlier format may have no third line, and never needs it.
        read_replaced(marker)


def _line(marker: str | Path, name: str, shape: object) -> dict[str, Any]:
    try:
        with open(marker, "rb") as file:
            content = next(islice(file, _LINES.index(name), None), b"").removesuffix(b"\n")
    except OSError as error:
        if error.errno != errno.EIO:
            raise
        raise _unreadable(marker) from error
    fields = checksummed.loads(content) or {name: _of_an_earlier_format(content)}
    if not has_shape(fields.get(name), shape):
        raise _unreadable(marker)
    return fields


def _of_an_earlier_format(line: bytes) -> Any:
    """Formats 1 and 2 wrote the bare value, and format 3 added its digest after a tab."""
    content, _, digest = line.partition(b"\t")
    with suppress(orjson.JSONDecodeError):
        if digest in (b"", checksummed.digest(content).encode()) and not content.startswith(_TODAYS_STARTS):
            return orjson.loads(content)
    return None


_TODAYS_STARTS = tuple(b'{"%s":' % name.encode() for name in _LINES)


def _unreadable(marker: str | Path) -> DamageError:
    return DamageError(f"The marker {marker} is unreadable")
