"""One value as others may see it: with a stand-in for each copy of a secret, or else withheld whole."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import orjson

from ccetl.archive.secrets.copies import Finder
from ccetl.store.passages import Passage

STAND_IN = "[secret]"
WITHHELD = "[withheld, since it holds a secret]"
_GROUP_BYTES = 128 << 10


def redacted_values(
    finder: Finder, values: Iterable[str | bytes], *, is_json: bool, is_title: bool
) -> dict[str | bytes, str | bytes]:
    """What each value that holds a secret becomes. A title may have been cut in the middle of one."""
    changes: dict[str | bytes, str | bytes] = {}
    field = "title" if is_title else "text"

    def lines() -> Iterator[tuple[str, bytes]]:
        """Each text as a line of JSON, so that it is read exactly as a log's is."""
        for value in values:
            if isinstance(value, str):
                yield value, value.replace("\n", " ").encode() if is_json else orjson.dumps({field: value})
            elif finder.copies_in(Passage(value, is_json=False)):
                changes[value] = WITHHELD.encode()

    for group in _groups(lines()):
        # Few values hold a secret, and one search of many is much faster than a search of each.
        for value, line in group.items() if finder.copies_in(Passage(b"\n".join(group.values()), is_json=True)) else ():
            if (redacted := _redacted(finder, line)) is None:
                changes[value] = orjson.dumps(WITHHELD).decode() if is_json else WITHHELD
            elif redacted != line:
                changes[value] = redacted.decode() if is_json else orjson.loads(redacted)[field]
    return changes


def _groups(lines: Iterable[tuple[str, bytes]]) -> Iterator[dict[str, bytes]]:
    group: dict[str, bytes] = {}
    size = 0
    for value, line in lines:
        group[value], size = line, size + len(line)
        if size >= _GROUP_BYTES:
            yield group
            group, size = {}, 0
    yield group


def _redacted(finder: Finder, line: bytes) -> bytes | None:
    """None if a second search still finds a copy, or the result is not valid JSON."""
    pieces, done = [], 0
    for copy in finder.copies_in(Passage(line, is_json=True)):
        for field, edits in groupby(copy.edits, lambda edit: edit.field):
            spans = [edit.span for edit in edits]
            if spans[0].start >= done:
                stand_in = orjson.dumps(STAND_IN) if field and field.kind == "number" else STAND_IN.encode()
                pieces += [line[done : spans[0].start], stand_in]
            done = max(done, spans[-1].end)
    if not pieces:
        return line
    redacted = b"".join([*pieces, line[done:]])
    try:
        orjson.loads(redacted)
    except orjson.JSONDecodeError:
        return None
    return None if finder.copies_in(Passage(redacted, is_json=True)) else redacted
