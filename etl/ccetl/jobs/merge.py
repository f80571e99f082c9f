"""`ccetl merge`: replay what another warehouse has and this one lacks. The other is only read."""

import zlib
from dataclasses import dataclass

from ccetl.archive.forgetting.merging import forgotten_files, with_what_they_forgot
from ccetl.archive.masking import MaskedBytes
from ccetl.archive.replay import replay, unread
from ccetl.archive.stored_bytes import StoredBytes
from ccetl.archive.structure import left_out, structural_damage
from ccetl.base.errors import CcetlError, UsageError, Warn
from ccetl.ingest.load.exclusion import excluded_files
from ccetl.jobs.writing import writing
from ccetl.model.resolve.news import News
from ccetl.store.cursor import Cursor
from ccetl.store.folder import WarehouseFolder


@dataclass
class Merged:
    files: int
    bytes: int
    records: int
    sources: list[str]
    excluded_files: int
    errors: list[str]


def merge(warehouse: WarehouseFolder, other: WarehouseFolder, warn: Warn) -> Merged:
    if other == warehouse:
        raise UsageError(f"{other.root} is this warehouse. Name the other one.")
    if not other.generation_folders():
        raise CcetlError(f"{other.root} is no warehouse. To load a folder of logs, use `ccetl sync`.")
    stored = StoredBytes(other.last_generation())
    _refuse_if_damaged(other, [*structural_damage(stored.generation, is_thorough=False), *stored.damage()])
    for remark in left_out(other, stored.generation):
        warn(remark)
    with writing(warehouse, warn) as writer:
        generation = writer.generation
        draft = with_what_they_forgot(warehouse, generation, stored.generation.forgotten, warn)
        target = draft.new if draft else generation
        ours = target.cursors()
        differing = [file for file in stored.cursors.values() if _has_news(file, ours.get(file.file_id))]
        # Before any masking, which could hide the name of an excluded project.
        excluded = excluded_files(warehouse.config().exclude, differing, stored.cursors.values())
        excluded |= forgotten_files(stored, target)
        wanted = [file.file_id for file in differing if file.file_id not in excluded]
        theirs = MaskedBytes(stored, wanted, target.forgotten.masks, warehouse.scratch)
        starts = {
            file.file_id: ours.get(file.file_id) or unread(file)._replace(is_merged=True)
            for file in theirs.cursors.values()
            if _has_news(file, ours.get(file.file_id))
        }
        skipped = len(differing) - len(wanted)
        diverged = [starts.pop(file_id) for file_id in _diverged(theirs, starts)]
        _refuse_if_damaged(other, stored.damage())
        tally = replay(theirs, starts.values(), target.commit, warehouse.scratch)
        if draft:
            writer.switch_to(draft)
        writer.publish(News(warehouse.prices))
        _refuse_if_damaged(other, stored.damage())
    errors = [
        f"{file.path} has grown differently in the two warehouses, one of which is a copy of the other. "
        "Restore the file from there, and sync it."
        for file in diverged
    ]
    sources = sorted({file.source for file in starts.values()})
    return Merged(len(starts), tally.bytes, tally.records, sources, skipped, errors)


def _has_news(theirs: Cursor, ours: Cursor | None) -> bool:
    if ours is None:
        return True
    if theirs.size != ours.size:
        return theirs.size > ours.size
    was_moved = ours.is_merged and not theirs.is_merged and theirs.path != ours.path
    return was_moved or theirs.checksum != ours.checksum or (ours.is_current and not theirs.is_current)


def _diverged(theirs: MaskedBytes, starts: dict[int, Cursor]) -> list[int]:
    """The files that do not begin with what we have of them. Reading them also finds damage before any commit."""
    checksums = dict.fromkeys(starts, 0)
    for file, offset, data in theirs.chunks(starts):
        shared = data[: max(starts[file.file_id].size - offset, 0)]
        checksums[file.file_id] = zlib.crc32(shared, checksums[file.file_id])
    return [file_id for file_id, checksum in checksums.items() if checksum != starts[file_id].checksum]


def _refuse_if_damaged(other: WarehouseFolder, damage: list[str]) -> None:
    if damage:
        raise CcetlError(f"The other warehouse is damaged. {damage[0]}. Run `ccetl verify --warehouse {other.root}`.")
