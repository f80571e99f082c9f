"""What is kept of a log that cannot be made whole: every line whose page still matches its checksum."""

import zlib
from collections.abc import Collection
from pathlib import Path

from ccetl.archive.assembly import Assembly
from ccetl.archive.holdings import Holding
from ccetl.archive.replay import replay, unread
from ccetl.store import disk
from ccetl.store.cursor import Cursor, new_file_id
from ccetl.store.generation import Generation


def keep_remnants(files: Collection[Cursor], holding: Holding, target: Generation, scratch: Path) -> None:
    """A file goes on to its first lost byte. What lies beyond is kept as an earlier version, with the holes blank."""
    ours = target.cursors()
    for file in (file for file in files if file.is_log):
        content, unbroken = bytearray(), 0
        for _, offset, data in sorted(holding.pieces([file.file_id])):
            if offset > len(content):
                content += b"\n".rjust(offset - len(content))
            elif unbroken == len(content):
                unbroken = max(unbroken, offset + len(data))
            content[offset : offset + len(data)] = data
        start = ours.get(file.file_id) or unread(file)
        if unbroken > start.size:
            _add(bytes(content[:unbroken]), start, target, scratch)
        if len(content) > max(unbroken, start.size):
            _add(bytes(content), unread(file)._replace(file_id=new_file_id(), is_current=False), target, scratch)


def _add(content: bytes, start: Cursor, target: Generation, scratch: Path) -> None:
    state = start._replace(size=len(content), checksum=zlib.crc32(content), mtime_ns=0)
    assembly = Assembly([state], [lambda wanted: [(state.file_id, 0, content)]], target.forgotten.masks, scratch)
    assembly.offer(assembly.whole[state], state.file_id)
    replay(assembly, [start], target.commit, scratch)
    disk.delete(assembly.folder)
