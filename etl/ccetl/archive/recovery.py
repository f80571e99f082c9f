"""The way back: pieces files together from whatever copies there are, and replays those that check out."""

import os
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

from ccetl.archive.assembly import Assembly
from ccetl.archive.leftovers import LeftoverCopy
from ccetl.archive.proof import unheld
from ccetl.archive.replay import replay, unread
from ccetl.archive.stored_bytes import Piece
from ccetl.base.host.paths import native
from ccetl.formats.registry import client_named
from ccetl.ingest.load.batch import BATCH_BYTES
from ccetl.ingest.load.content import open_content
from ccetl.store import disk
from ccetl.store.cursor import Cursor, new_file_id
from ccetl.store.generation import Generation


def assemble(copy: LeftoverCopy, others: Sequence[LeftoverCopy], target: Generation, scratch: Path) -> Assembly:
    """What a copy has and the target lacks. The others fill its holes, such as the start of a log that grew."""
    layers = [*(other for other in others if other is not copy), copy]
    wanted = [state for state in copy.states if not any(layer.forgotten.includes(state) for layer in layers)]

    def sound(file_ids: Collection[int]) -> Iterator[Piece]:
        return (piece for layer in layers for piece in layer.pieces(file_ids))

    def with_the_clients(file_ids: Collection[int]) -> Iterator[Piece]:
        files = {state.file_id: state for state in wanted if state.file_id in file_ids}
        return chain(*map(_from_the_client, files.values()), sound(file_ids))

    assembly = Assembly(list(unheld(wanted, target)), [sound, with_the_clients], target.forgotten.masks, scratch)
    if target.forgotten.masks:
        lacked = set(unheld(assembly.whole.values(), target))
        assembly.whole = {state: masked for state, masked in assembly.whole.items() if masked in lacked}
    return assembly


def _from_the_client(file: Cursor) -> Iterator[Piece]:
    """Whatever is at its path now. Only a checksum can tell that it is the same file."""
    is_compressed = file.is_log and client_named(file.client).is_compressed(file.path)
    if os.path.isfile(native(file.path)):
        with suppress(OSError), open_content(file.path, is_compressed=is_compressed) as content:
            for offset in range(0, file.size, BATCH_BYTES):
                content.seek(offset)
                yield file.file_id, offset, content.read(min(BATCH_BYTES, file.size - offset))


def take_in(copy: LeftoverCopy, others: Sequence[LeftoverCopy], target: Generation, scratch: Path) -> list[Cursor]:
    """Add to the target what it lacks of a copy, as far as that checks out. Returns those files."""
    assembly = assemble(copy, others, target, scratch)
    longest = {state.file_id: state for state in sorted(assembly.whole.values(), key=lambda state: state.size)}
    ours = target.cursors()
    occupants = {file.path: file for file in ours.values() if file.is_current and not file.is_merged}
    starts: dict[int, Cursor] = {}
    for state in sorted(longest.values(), key=lambda state: state.version):
        start = ours.get(state.file_id)
        if start is None or not assembly.begins_with(start):
            start = unread(state)._replace(file_id=new_file_id() if start else state.file_id)
        occupant = occupants.get(state.path, start)
        # A path has one current file. The other is kept as an earlier version.
        if state.is_current and not state.is_merged:
            if occupant.file_id == start.file_id:
                occupants[state.path] = start
            elif occupant.version < state.version:
                if occupant.file_id not in starts:
                    assembly.offer(occupant, occupant.file_id)
                starts[occupant.file_id] = starts.get(occupant.file_id, occupant)._replace(is_current=False)
                occupants[state.path] = start
            else:
                start = start._replace(is_current=False)
        assembly.offer(state, start.file_id)
        starts[start.file_id] = start
    replay(assembly, starts.values(), target.commit, scratch)
    disk.delete(assembly.folder)
    return list(longest.values())


def take_in_all(
    source: Generation, leftovers: Sequence[LeftoverCopy], target: Generation, scratch: Path
) -> list[Cursor]:
    """Returns the files that gained bytes. `source` is the generation that the leftovers lie beside."""
    pool = [LeftoverCopy(source.root), *leftovers] if leftovers else []
    return [file for copy in leftovers for file in take_in(copy, pool, target, scratch)]


def salvage(files: Collection[Cursor], copy: LeftoverCopy, target: Generation, scratch: Path) -> None:
    """Keeps the sound lines that follow a hole in a log, as an earlier version of it in which each hole is blank."""
    logs, ours = {file.file_id: file for file in files if file.is_log}, target.cursors()
    contents = defaultdict[int, bytearray](bytearray)
    for file_id, offset, data in sorted(copy.pieces(logs)):
        content = contents[file_id]
        content += b"\n".rjust(offset - len(content)) * (offset > len(content))
        content[offset : offset + len(data)] = data
    pieces = {
        unread(logs[file_id])._replace(file_id=new_file_id(), is_current=False): bytes(content)
        for file_id, content in contents.items()
        if file_id not in ours or len(content) > ours[file_id].size
    }
    states = [start._replace(size=len(data), checksum=zlib.crc32(data)) for start, data in pieces.items()]
    attempt = [(start.file_id, 0, data) for start, data in pieces.items()]
    assembly = Assembly(states, [lambda wanted: attempt], target.forgotten.masks, scratch)
    for state in assembly.whole.values():
        assembly.offer(state, state.file_id)
    replay(assembly, pieces, target.commit, scratch)
    disk.delete(assembly.folder)
