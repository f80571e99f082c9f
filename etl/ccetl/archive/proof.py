"""The one rule for deleting: a copy goes only when its bytes have been read back from a sound current generation."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ccetl.archive.assembly import Assembly, checksums
from ccetl.archive.leftovers import LeftoverCopy
from ccetl.archive.stored_bytes import StoredBytes
from ccetl.archive.structure import structural_damage
from ccetl.store import disk
from ccetl.store.cursor import Cursor
from ccetl.store.folder import WarehouseFolder
from ccetl.store.generation import Generation


def unheld(states: Iterable[Cursor], generation: Generation) -> Iterator[Cursor]:
    """The states that are not forgotten, and that no file of the generation begins with. The obvious come first."""
    stored, namesakes = StoredBytes(generation), defaultdict(list)
    for file in stored.cursors.values():
        namesakes[file.relative_path].append(file)
    candidates: dict[Cursor, set[int]] = {}
    lengths: dict[int, set[int]] = defaultdict(set)
    for state in states:
        if generation.forgotten.includes(state):
            continue
        # A log that was loaded again has another id.
        files = [*namesakes[state.relative_path], *filter(None, [stored.cursors.get(state.file_id)])]
        if file_ids := {file.file_id for file in files if file.size >= state.size}:
            candidates[state] = file_ids
            for file_id in file_ids:
                lengths[file_id].add(state.size)
        else:
            yield state
    sums = checksums(((file.file_id, offset, data) for file, offset, data in stored.chunks(lengths)), lengths)
    for state, file_ids in candidates.items():
        if all(sums.get((file_id, state.size)) != state.checksum for file_id in file_ids):
            yield state


def holds_more(copy: LeftoverCopy, generation: Generation, scratch: Path | None = None) -> bool:
    """An order to forget is worth keeping too. Text that has since been masked is not."""
    if generation.forgotten | copy.forgotten != generation.forgotten:
        return True
    lacked, masks = unheld(copy.states, generation), generation.forgotten.masks
    if not masks:
        return next(lacked, None) is not None
    with tempfile.TemporaryDirectory(prefix="ccetl-", dir=scratch) as folder:
        whole = Assembly(states := list(lacked), [copy.pieces], masks, Path(folder)).whole
    return len(whole) < len(states) or next(unheld(whole.values(), generation), None) is not None


def release(warehouse: WarehouseFolder, copies: Sequence[LeftoverCopy]) -> list[LeftoverCopy]:
    """Delete the folders that hold nothing more than the current generation, and return the others.

    Files in them that cannot be accounted for go to `set-aside/` instead.
    """
    generation = warehouse.generation()
    if copies:
        disk.make_folder(warehouse.scratch)
    kept = [one for one in copies if not warehouse.owns(one.root) or holds_more(one, generation, warehouse.scratch)]
    disk.delete(warehouse.scratch)
    if len(kept) == len(copies) or next(structural_damage(generation), None):
        return list(copies)
    disk.barrier(generation.root)
    for copy in copies:
        if copy in kept:
            continue
        unexplained = copy.unexplained()
        if unexplained and unexplained == copy.paths and copy.root.parent == warehouse.set_aside:
            continue
        warehouse.put_aside(unexplained, copy.root)
        # One rename, since a folder that is half deleted could no longer be accounted for.
        disk.make_folder(warehouse.scratch)
        disk.rename(copy.root, warehouse.scratch / f"released-{copy.root.name}")
        disk.delete(warehouse.scratch)
    return kept
