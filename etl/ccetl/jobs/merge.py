"""`ccetl merge`: replay what another warehouse has and this one lacks. The other is only read.

What the other has forgotten or masked is taken over, or the next sync would load it again from the client's logs.
"""

import zlib
from dataclasses import dataclass, replace
from io import BytesIO

from ccetl.archive.forgetting.traces import remove_traces
from ccetl.archive.generations import NextGeneration
from ccetl.archive.masking import MaskedBytes
from ccetl.archive.replay import replay, unread
from ccetl.archive.stored_bytes import StoredBytes
from ccetl.archive.structure import left_out, structural_damage
from ccetl.base.errors import CcetlError, UsageError, Warn
from ccetl.ingest.load.exclusion import excluded_files
from ccetl.ingest.load.teammates import of_forgotten_leads, spawns_in, teammates_in
from ccetl.jobs.writing import writing
from ccetl.model.resolve.news import News
from ccetl.store.cursor import Cursor
from ccetl.store.cutoffs import first_new_line
from ccetl.store.folder import WarehouseFolder
from ccetl.store.forgotten import Forgotten, Spawn
from ccetl.store.generation import Generation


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
        draft = _with_what_they_forgot(warehouse, generation, stored.generation.forgotten, warn)
        target = draft.new if draft else generation
        ours = target.cursors()
        differing = [file for file in stored.cursors.values() if _has_news(file, ours.get(file.file_id))]
        # Before any masking, which could hide the name of an excluded project.
        excluded = excluded_files(warehouse.config().exclude, differing, stored.cursors.values())
        excluded |= _forgotten_files(stored, target)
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


def _with_what_they_forgot(
    warehouse: WarehouseFolder, generation: Generation, theirs: Forgotten, warn: Warn
) -> NextGeneration | None:
    """The next generation, if the other warehouse has forgotten more than this one. No stored session is given up."""
    ours = generation.forgotten
    if ours | theirs == ours:
        return None
    stored = StoredBytes(generation)
    doomed = theirs.among(stored.cursors.values()) | theirs.going
    held = [
        file for file in stored.cursors.values() if file.file_id in doomed or file.session_id in theirs.aged_sessions
    ]
    for session_id in sorted({file.session_id for file in held if file.session_id} - ours.aged_sessions):
        warn(
            f"The other warehouse forgot the session {session_id}, which this one holds and keeps. "
            f"To remove it here too, run `ccetl forget --session {session_id}`."
        )
    adopted = theirs.sparing(held)
    adopted = replace(
        adopted, spawns=adopted.spawns - spawns_in(stored.chunks([it.file_id for it in held if it.is_log]))
    )
    if ours | adopted == ours:
        return None
    if (adopted.masks - ours.masks).in_order:
        warn("The other warehouse has masked some text, which is now masked in this one too.")
    draft = NextGeneration(warehouse, forgetting=adopted)
    remove_traces(warehouse, adopted, stored.cursors.values())
    return draft


def _forgotten_files(theirs: StoredBytes, target: Generation) -> set[int]:
    forgotten, files = target.forgotten, theirs.cursors.values()
    if not forgotten.has_sessions:
        return set()
    too_old = {file.file_id for file in files if file.is_log and file.session_id in forgotten.aged_sessions}
    for file, _, data in theirs.chunks(list(too_old)):
        if first_new_line(BytesIO(data), forgotten.masks.of_file(file).cutoff or 0, len(data)) < len(data):
            too_old.discard(file.file_id)
    gone, ours = too_old | forgotten.among(file for file in files if file.file_id not in too_old), StoredBytes(target)
    logs = {file.file_id for file in files if file.is_log}
    held = {file.session_id for file in ours.cursors.values() if file.offset}
    new_logs = [file_id for file_id in logs - gone if theirs.cursors[file_id].session_id not in held]
    if teammates := teammates_in(theirs.chunks(new_logs)):

        def of_kept_leads() -> set[Spawn]:
            our_logs = [file.file_id for file in ours.cursors.values() if file.is_log]
            return spawns_in(theirs.chunks(logs - gone)) | spawns_in(ours.chunks(our_logs))

        late = of_forgotten_leads(teammates, forgotten.spawns | spawns_in(theirs.chunks(logs & gone)), of_kept_leads)
        gone |= {file.file_id for file in files if file.session_id in late}
    return gone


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
