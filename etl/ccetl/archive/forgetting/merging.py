"""What either warehouse of a merge has forgotten stays out of the result.

The other's orders are taken over, or the next sync would load the same text again from the client's logs.
"""

from dataclasses import replace
from io import BytesIO

from ccetl.archive.forgetting.traces import remove_traces
from ccetl.archive.generations import NextGeneration
from ccetl.archive.stored_bytes import StoredBytes
from ccetl.base.errors import Warn
from ccetl.ingest.load.teammates import of_forgotten_leads, spawns_in, teammates_in
from ccetl.store.cutoffs import first_new_line
from ccetl.store.folder import WarehouseFolder
from ccetl.store.forgotten import Forgotten, Spawn
from ccetl.store.generation import Generation


def with_what_they_forgot(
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


def forgotten_files(theirs: StoredBytes, target: Generation) -> set[int]:
    """The other's files that must stay out of the target. `ingest/load/screening.py` does the same for a load."""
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
