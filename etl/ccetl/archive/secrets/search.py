"""Every secret in some stored files, once, with the places where it was seen."""

import hmac
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field

from ccetl.archive.secrets.copies import Finder, base64_lines, needles_of
from ccetl.archive.secrets.scanner import BY_ITS_NAME, Hit, hits_in, texts_in
from ccetl.archive.stored_bytes import StoredBytes
from ccetl.store.cursor import Cursor
from ccetl.store.passages import Passage, occurrences

_OVERLAP_BYTES = 16 << 10  # More than a private key.
_PIECE_BYTES = 2 << 20
_SCANS_AHEAD = 8
_NEVER_ESCAPED = re.compile(r"[\w+=.:@-]+", re.ASCII)

Window = tuple[Cursor, int, bytes]


@dataclass
class Secret:
    secret_id: str
    kind: str
    hint: str
    texts: set[str] = field(default_factory=set, repr=False)
    places: set[tuple[int, int]] = field(default_factory=set)  # A file's id, and an offset in it.


def find_secrets(stored: StoredBytes, file_ids: Collection[int], key: str) -> list[Secret]:
    """`key` is the warehouse's. A short password could be guessed from a plain hash."""
    found: dict[str, Secret] = {}
    for (file, offset, data), hits in _scanned(stored.windows(file_ids, _OVERLAP_BYTES)):
        for hit in hits:
            identity = "".join(base64_lines(hit.value)) or hit.value
            secret_id = hmac.digest(key.encode(), identity.encode(), "sha256").hex()[:10]
            secret = found.setdefault(secret_id, Secret(secret_id, hit.kind, _hint(hit.value)))
            secret.kind = min(secret.kind, hit.kind, key=lambda kind: (kind in BY_ITS_NAME, kind))
            secret.texts |= {hit.written} if hit.value in hit.written else {hit.written, hit.value}
            secret.places |= {(file.file_id, offset + at) for at in _offsets_of(hit, file, data)}
    return list(found.values())


def _offsets_of(hit: Hit, file: Cursor, data: bytes) -> list[int]:
    """A plain search is fast, but misses a copy that colour codes or line breaks have cut apart."""
    plainest = max(_NEVER_ESCAPED.findall(hit.written), key=len, default=hit.written).encode()
    if offsets := list(occurrences(plainest, data)):
        return offsets
    copies = Finder(needles_of(hit.value, is_secret=True)).copies_in(Passage(data, is_json=file.is_json))
    return [copy.edits[0].span.start for copy in copies] or [0]


def _scanned(windows: Iterable[Window]) -> Iterator[tuple[Window, set[Hit]]]:
    """The scanner lets go of Python's lock, so it works while the next bytes are read and decoded."""
    ahead: deque[tuple[Window, Future[set[Hit]]]] = deque()
    with ThreadPoolExecutor(1) as pool:
        for file, offset, data in (piece for window in windows for piece in _in_pieces(*window)):
            ahead.append(((file, offset, data), pool.submit(set, hits_in(*texts_in(data, is_json=file.is_json)))))
            if len(ahead) > _SCANS_AHEAD:
                window, hits = ahead.popleft()
                yield window, hits.result()
        yield from ((window, hits.result()) for window, hits in ahead)


def _in_pieces(file: Cursor, offset: int, data: bytes) -> Iterator[Window]:
    """Decoding takes many times the memory of the bytes. Pieces overlap where they must part a line."""
    start = 0
    while len(data) - start > _PIECE_BYTES:
        line_end = data.rfind(b"\n", start, start + _PIECE_BYTES) + 1 if file.is_log else 0
        yield file, offset + start, data[start : line_end or start + _PIECE_BYTES]
        start = line_end or start + _PIECE_BYTES - _OVERLAP_BYTES
    yield file, offset + start, data[start:]


def _hint(value: str) -> str:
    """As a provider's console shows a key. Of anything short enough to be a password, only the length."""
    if "\n" in value or len(value) < 20:
        return f"{len(value):,} characters"
    return f"{value[: min(len(value) // 8, 7)]}...{value[-min(len(value) // 10, 4) :]}"
