"""A session that was forgotten for its age can be resumed. Its old lines are then blanked, and its new ones stored.

Blanks keep every later line at its offset, so a cursor goes on as in any other log.
"""

from typing import BinaryIO

import orjson

from ccetl.formats.fields import Record, as_record, as_timestamp
from ccetl.formats.registry import client_named
from ccetl.store.cursor import Cursor

_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def first_new_line(content: BinaryIO, cutoff: int, size: int) -> int:
    """The offset of the first record that is dated `cutoff` or later, or else `size`."""
    at = content.seek(0)
    while at < size and (line := content.readline(size - at)):
        if (as_timestamp(_record_in(line).get("timestamp")) or 0) >= cutoff:
            return at
        at += len(line)
    return size


def without_old_lines(lines: bytes, offset: int, file: Cursor, cutoff: int, first_new: int) -> bytes:
    """`lines` start at `offset`. After the first new line, only a replay of an old one is blanked."""
    kept = []
    for line in lines.splitlines(keepends=True):
        record = _record_in(line) if offset == 0 or offset >= first_new else {}
        is_old = offset < first_new or (as_timestamp(record.get("timestamp")) or cutoff) < cutoff
        is_header = offset == 0 and client_named(file.client).is_header(record)
        kept.append(line.translate(_BLANKS) if is_old and not is_header else line)
        offset += len(line)
    return b"".join(kept)


def _record_in(line: bytes) -> Record:
    try:
        return as_record(orjson.loads(line))
    except orjson.JSONDecodeError:
        return {}
