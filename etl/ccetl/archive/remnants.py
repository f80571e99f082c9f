"""What is kept of a log that cannot be made whole: every line whose page still matches its checksum."""

import zlib
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

from ccetl.archive.assembly import Assembly
from ccetl.archive.leftovers import LeftoverCopy
from ccetl.archive.replay import replay, unread
from ccetl.archive.stored_bytes import Piece
from ccetl.store import disk
from ccetl.store.cursor import Cursor, new_file_id
from ccetl.store.generation import Generation


def keep_remnants(files: Collection[Cursor], copy: LeftoverCopy, target: Generation, scratch: Path) -> None:
    """A file goes on to its first lost byte. What lies beyond is kept as an earlier version, with the holes blank."""
    logs, ours = {file.file_id: file for file in files if file.is_log}, target.cursors()
    pieces: dict[int, list[Piece]] = defaultdict(list)
    for piece in copy.pieces(logs):
        pieces[piece[0]].append(piece)
    starts, states, contents = [], [], []
    for file_id in list(pieces):
        for start, content in _remnants(ours.get(file_id) or unread(logs[file_id]), pieces.pop(file_id)):
            starts.append(start)
            states.append(start._replace(size=len(content), checksum=zlib.crc32(content), mtime_ns=0))
            contents.append((start.file_id, 0, content))
    assembly = Assembly(states, [lambda wanted: contents], target.forgotten.masks, scratch)
    for state in assembly.whole.values():
        assembly.offer(state, state.file_id)
    replay(assembly, starts, target.commit, scratch)
    disk.delete(assembly.folder)


def _remnants(stored: Cursor, pieces: list[Piece]) -> Iterator[tuple[Cursor, bytes]]:
    """Each file to add to, and all its bytes."""
    content, unbroken = bytearray(), 0
    for _, offset, data in sorted(pieces):
        if offset > len(content):
            content += b"\n".rjust(offset - len(content))
        elif unbroken == len(content):
            unbroken = max(unbroken, offset + len(data))
        content[offset : offset + len(data)] = data
    if unbroken > stored.size:
        yield stored, bytes(content[:unbroken])
    if len(content) > max(unbroken, stored.size):
        yield unread(stored)._replace(file_id=new_file_id(), is_current=False), bytes(content)
