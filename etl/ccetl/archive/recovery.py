"""The way back: pieces files together from whatever copies there are, and replays those that check out."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from ccetl.archive.holdings import Holding
from ccetl.archive.proof import checksums, unheld
from ccetl.archive.replay import replay, unread
from ccetl.ingest.load.batch import BATCH_BYTES
from ccetl.store import disk, parts
from ccetl.store.cursor import Cursor, new_file_id
from ccetl.store.generation import Generation


class Assembly:
    """Files in a scratch folder, made of the pieces that the holdings have. The last holding prevails."""

    def __init__(self, states: Collection[Cursor], holdings: Sequence[Holding], scratch: Path) -> None:
        self.folder = parts.new_folder(scratch)
        self.cursors: dict[int, Cursor] = {}  # What `chunks` gives: the state to reach, by the id that it is to have.
        self._origins: dict[int, int] = {}
        lengths: dict[int, set[int]] = defaultdict(set)
        for state in states:
            lengths[state.file_id].add(state.size)
        for holding in holdings if states else ():
            for file_id, offset, data in holding.pieces(lengths):
                disk.write_at(self.folder / str(file_id), offset, data)
        pieces = ((file_id, *piece) for file_id in lengths for piece in self._read(file_id, max(lengths[file_id])))
        sums = checksums(pieces, lengths)
        self.whole = [state for state in states if sums.get((state.file_id, state.size)) == state.checksum]

    def offer(self, state: Cursor, file_id: int) -> None:
        self.cursors[file_id], self._origins[file_id] = state._replace(file_id=file_id), state.file_id

    def begins_with(self, file: Cursor) -> bool:
        pieces = ((file.file_id, *piece) for piece in self._read(file.file_id, file.size))
        return checksums(pieces, {file.file_id: {file.size}}).get((file.file_id, file.size)) == file.checksum

    def chunks(self, file_ids: Collection[int]) -> Iterator[tuple[Cursor, int, bytes]]:
        for file_id in file_ids:
            for offset, data in self._read(self._origins[file_id], self.cursors[file_id].size):
                yield self.cursors[file_id], offset, data

    def _read(self, file_id: int, size: int) -> Iterator[tuple[int, bytes]]:
        if (path := self.folder / str(file_id)).exists():
            with path.open("rb") as file:
                while data := file.read(min(BATCH_BYTES, size - (offset := file.tell()))):
                    yield offset, data


def assemble(holding: Holding, others: Sequence[Holding], target: Generation, scratch: Path) -> Assembly:
    """What a holding has and the target lacks. The others fill its holes, such as the start of a log that grew."""
    layers = [*(other for other in others if other is not holding), holding]
    wanted = [state for state in holding.states if not any(layer.forgotten.includes(state) for layer in layers)]
    return Assembly(list(unheld(wanted, target)), layers, scratch)


def take_in(holding: Holding, others: Sequence[Holding], target: Generation, scratch: Path) -> list[Cursor]:
    """Add to the target what it lacks of a holding, as far as that checks out. Returns those files."""
    assembly = assemble(holding, others, target, scratch)
    longest = {state.file_id: state for state in sorted(assembly.whole, key=lambda state: state.size)}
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


def take_in_all(source: Generation, leftovers: Sequence[Holding], target: Generation, scratch: Path) -> list[Cursor]:
    """Returns the files that gained bytes. `source` is the generation that the leftovers lie beside."""
    pool = [Holding(source.root), *leftovers] if leftovers else []
    return [file for holding in leftovers for file in take_in(holding, pool, target, scratch)]
