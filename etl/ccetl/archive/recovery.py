"""The way back: pieces files together from whatever copies there are, and replays those that check out."""

import os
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

    def with_the_doubtful(file_ids: Collection[int]) -> Iterator[Piece]:
        return chain(copy.doubtful_pieces(file_ids), sound(file_ids))

    def with_the_clients(file_ids: Collection[int]) -> Iterator[Piece]:
        files = {state.file_id: state for state in wanted if state.file_id in file_ids}
        return chain(*map(_from_the_client, files.values()), sound(file_ids))

    attempts = sound, with_the_clients, with_the_doubtful
    assembly = Assembly(list(unheld(wanted, target)), attempts, target.forgotten.masks, scratch)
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
