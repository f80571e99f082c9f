"""`ccetl verify`: check the markers, the parts, their parity and every stored byte. It changes no data."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from ccetl.archive.generations import losses
from ccetl.archive.leftovers import LeftoverCopy, leftovers
from ccetl.archive.proof import holds_more, unheld
from ccetl.archive.recovery import assemble
from ccetl.archive.stored_bytes import StoredBytes
from ccetl.archive.structure import lost_bytes_advice, parity_damage, structural_damage, unread_in
from ccetl.base.wording import counted
from ccetl.model.query.catalog import catalog_damage
from ccetl.store import disk
from ccetl.store.cursor import Cursor
from ccetl.store.folder import WarehouseFolder
from ccetl.store.generation import FORMAT, Generation

_GONE = "has lost bytes, which only a backup can bring back"
_MENDABLE = "No byte of the logs is lost. Run `ccetl rebuild` to mend this."


@dataclass
class Verdict:
    batches: int
    files: int
    bytes: int
    problems: list[str]
    advice: str | None
    notes: list[str]


def verify(warehouse: WarehouseFolder) -> Verdict:
    generation = warehouse.last_generation()
    stored = StoredBytes(generation)
    stored.read_all()
    damage = [*structural_damage(generation), *stored.damage()] or _parity_damage(generation)
    problems, notes, recoverable = _survey(warehouse, stored)

    def lacking(states: list[Cursor]) -> list[Cursor]:
        lacked = unheld(states, generation)
        return [state for state in lacked if (state.file_id, state.size, state.checksum) not in recoverable]

    lost = losses(warehouse, stored, lacking)
    mendable = {stored.shortfall(stored.cursors[file_id]) for file_id in stored.short_files}
    problems = list(dict.fromkeys([*lost, *(words for words in damage if words not in mendable), *problems]))
    problems = problems or damage
    is_lost = lost or any(problem.endswith(_GONE) for problem in problems)
    advice = lost_bytes_advice(warehouse) if is_lost else _MENDABLE if problems else None
    if broken := catalog_damage(warehouse, is_thorough=True):
        notes.append(broken)
    if not damage and generation.format == FORMAT:
        warehouse.note("verified")
    size = sum(cursor.size for cursor in stored.cursors.values())
    return Verdict(len(stored.batches), len(stored.cursors), size, problems, advice, notes)


def _survey(warehouse: WarehouseFolder, stored: StoredBytes) -> tuple[list[str], list[str], set[tuple[int, int, int]]]:
    """Problems and notes about what no view reads, and the id, size and checksum of all that a rebuild would gain."""
    generation = stored.generation
    others, lost_markers = leftovers(warehouse, generation), warehouse.lost_markers(generation)
    problems = unread_in(warehouse, generation)
    uncommitted = [batch for batch in generation.unmarked_batches()[1] if batch not in lost_markers]
    notes = [f"Batch {batch.name} is not committed. The next sync sees to it." for batch in uncommitted]
    pool = [LeftoverCopy(generation.root), *others] if others or stored.damage() else []
    recoverable = set()
    with tempfile.TemporaryDirectory(prefix="ccetl-") as scratch:
        for copy in pool if stored.damage() else others:
            assembly = assemble(copy, pool, generation, Path(scratch))
            disk.delete(assembly.folder)
            recoverable |= {(state.file_id, state.size, state.checksum) for state in assembly.whole}
            if copy.root == generation.root:
                continue
            if files := {state.file_id for state in assembly.whole}:
                problems.append(f"{copy.root} holds bytes of {counted(len(files), 'file')} that the tables lack")
            elif generation.forgotten | copy.forgotten != generation.forgotten:
                problems.append(f"{copy.root} lists something as forgotten that {generation.root.name} does not")
            elif copy.root in warehouse.generation_folders() and holds_more(copy, generation):
                problems.append(f"{copy.root} {_GONE}")
            else:
                notes.append(f"No view reads {copy.root}. A rebuild would gain nothing from it.")
    return problems, notes, recoverable


def _parity_damage(generation: Generation) -> list[str]:
    return [damage for batch in generation.live_batches() if (damage := parity_damage(generation, batch))]
