"""Which of the files that a load has found must stay out, because their sessions were forgotten."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ccetl.formats.registry import client_named
from ccetl.ingest.load.batch import BATCH_BYTES
from ccetl.ingest.load.content import open_content
from ccetl.ingest.load.teammates import OPENING_BYTES, of_forgotten_leads, spawns_in, teammates_in
from ccetl.store.cursor import Cursor
from ccetl.store.cutoffs import first_new_line
from ccetl.store.forgotten import Forgotten, Spawn


class Screening(NamedTuple):
    file_ids: set[int]
    stored_already: set[str]  # Stored sessions that turn out to be a forgotten one's subagents or teammates.
    with_new_work: set[str]  # Sessions that have gone on since they were forgotten.


def screen(found: Collection[Cursor], stored: Collection[Cursor], forgotten: Forgotten) -> Screening:
    """`found` have the sizes that they have on the disk."""
    too_old = {file.file_id for file in found if _has_only_old_lines(file, forgotten)}
    gone = too_old | forgotten.among([*(file for file in found if file.file_id not in too_old), *stored])
    logs = [file for file in found if file.is_log]
    staying = [file for file in logs if file.file_id not in gone]
    going_on = [file for file in logs if file.session_id in forgotten.session_ids]
    held = {file.session_id for file in stored if file.offset}
    if teammates := teammates_in(_from_disk([file for file in staying if file.session_id not in held], OPENING_BYTES)):

        def of_kept_leads() -> set[Spawn]:
            others = {file.path: file for file in (*stored, *staying) if file.is_log and file.file_id not in gone}
            # A lead's log cannot have been last written before it spawned anything.
            since = min(spawn.at for spawn in spawns) * 1000
            return spawns_in(_from_disk([file for file in others.values() if file.mtime_ns >= since]))

        changed = [file for file in going_on if forgotten.has_grown(file) is not False]
        spawns = forgotten.spawns | spawns_in(_from_disk(changed))
        late = of_forgotten_leads(teammates, spawns, of_kept_leads)
        gone |= {file.file_id for file in (*found, *stored) if file.session_id in late}
    return Screening(
        gone,
        {file.session_id or "" for file in stored if file.file_id in gone and not _is_own(file, forgotten)},
        {file.session_id or "" for file in going_on if forgotten.has_grown(file)},
    )


def _is_own(file: Cursor, forgotten: Forgotten) -> bool:
    return forgotten.includes(file) or file.session_id in forgotten.aged_sessions


def _has_only_old_lines(file: Cursor, forgotten: Forgotten) -> bool:
    if file.session_id not in forgotten.aged_sessions or file.revision or forgotten.includes(file):
        return False
    if (cutoff := forgotten.masks.of_file(file).cutoff) is None:
        return False
    # A file that cannot be read is left to the reader, which says so.
    with suppress(OSError), open_content(file.path, is_compressed=_is_compressed(file)) as content:
        return first_new_line(content, cutoff, file.size) == file.size
    return False


def _from_disk(files: Iterable[Cursor], most: int | None = None) -> Iterator[tuple[Cursor, int, bytes]]:
    for file in files:
        with suppress(OSError), open_content(file.path, is_compressed=_is_compressed(file)) as content:
            content.seek(0)
            for offset in range(0, min(file.size, most or file.size), BATCH_BYTES):
                yield file, offset, content.read(most or BATCH_BYTES)


def _is_compressed(file: Cursor) -> bool:
    return client_named(file.client).is_compressed(file.path)
