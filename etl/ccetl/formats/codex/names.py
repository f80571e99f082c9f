"""`session_index.jsonl`, in which Codex keeps the names of all threads. The last line for a thread stands."""

import os
import re
from collections import defaultdict
from functools import lru_cache

from ccetl.base.host.paths import native
from ccetl.formats.client import Share
from ccetl.formats.fields import as_json, as_text, as_timestamp
from ccetl.formats.rows import Note, Rows, key_of
from ccetl.formats.split import Splitter

_ID = re.compile(rb'"id"\s*:\s*"([\w-]{1,64})"')
_TIME = re.compile(rb'"updated_at"\s*:\s*"([\w:.+-]+)"')
# Before each entry, also where it follows one that was cut short. In a name, a quote is escaped.
_BETWEEN_ENTRIES = re.compile(rb'(?<=\n)|(?=\{"id")')


def shares_of(path: str) -> dict[str, Share]:
    stat = os.stat(native(path))
    return _shares(path, stat.st_size, stat.st_mtime_ns)


@lru_cache(maxsize=1)
def _shares(path: str, size: int, mtime_ns: int) -> dict[str, Share]:
    """A load asks once for each thread, so the file is read again only when it has changed."""
    entries = defaultdict(list)
    with open(native(path), "rb") as file:
        for entry in _BETWEEN_ENTRIES.split(file.read()):
            if named := _ID.search(entry):
                entries[named[1].decode()].append(entry)
    return {thread_id: Share(b"".join(own), _time_of(own[-1])) for thread_id, own in entries.items()}


def _time_of(entry: bytes) -> int:
    """The file's own time would make every thread's lines look changed whenever one is named."""
    written = _TIME.search(entry)
    return 1000 * (as_timestamp(written and written[1].decode()) or 1)


def add_names(data: bytes, file_id: int, rows: Rows) -> None:
    for start, _, _, _, record, *_ in Splitter().spans(data, lambda record: "thread_name" in record):
        if record and (title := (as_text(record.get("thread_name")) or "").strip()):
            where = file_id, start, key_of(str(file_id)), as_timestamp(record.get("updated_at"))
            rows.notes.append(Note(*where, 0, None, "thread_name", as_json({"title": title})))
