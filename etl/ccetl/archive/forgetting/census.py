"""Where the copies of a text are: what `forget` shows before it asks, and checks again when it is done."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from ccetl.archive.secrets.copies import Copy, Finder
from ccetl.archive.stored_bytes import StoredBytes
from ccetl.base.readings import as_seen
from ccetl.store.cursor import Cursor
from ccetl.store.json_fields import TOOL_INPUTS, TOOL_RESULTS
from ccetl.store.passages import TITLES, Edit, Passage, passages

_CONTEXT = 36
_MOST_STARS = 16
# What stands beside one secret is often another, as in a `.env` file.
_MAY_BE_A_SECRET = re.compile(r"(?=[\w+-]*\d)(?=[\w+-]*[A-Za-z])[\w+-]{8,}|[A-Za-z+]{20,}")


@dataclass
class Census:
    places: Counter[str] = field(default_factory=Counter)  # The copies that can be masked, by kind of place.
    examples: dict[str, str] = field(default_factory=dict)  # One of each kind in its context, starred.
    where: list[str] = field(default_factory=list)  # The file and byte of each of those.
    fixed: list[str] = field(default_factory=list)  # The same for copies in fields that figures rest on.
    file_ids: set[int] = field(default_factory=set)
    pieces: set[tuple[bytes, str]] = field(default_factory=set, repr=False)  # How much copies hold, and how they end.


def take_census(finder: Finder, stored: StoredBytes, file_ids: Collection[int]) -> Census:
    census, counted_up_to = Census(), dict[int, int]()
    for file, offset, data in stored.windows(file_ids, finder.reach):
        for passage in passages(data, is_json=file.is_json, keeps_figures=file.is_log):
            copies = finder.copies_in(passage)
            for copy in copies:
                # Windows overlap where they part a line.
                if (at := offset + copy.edits[0].span.start) > counted_up_to.get(file.file_id, -1):
                    counted_up_to[file.file_id] = at
                    _count(census, file, at, copy, copies, passage)
                census.pieces.add((copy.piece, copy.ending))
            offset += len(passage.data)
    return census


def _count(census: Census, file: Cursor, at: int, copy: Copy, copies: list[Copy], passage: Passage) -> None:
    census.file_ids.add(file.file_id)
    first, where = copy.edits[0], f"byte {at:,} of {file.path}"
    if not any(edit.is_allowed for edit in copy.edits):
        path = b".".join(first.field.path).decode(errors="replace") if first.field else ""
        census.fixed.append(f"{'the name of a field' if _is_key(first) else path}, at {where}")
        return
    place = _kind_of_place(file, first)
    census.places[place] += 1
    census.where.append(where)
    if place not in census.examples:
        starred = passage.with_stars(edit._replace(is_allowed=True) for other in copies for edit in other.edits)
        census.examples[place] = _in_context(starred, first, copy.edits[-1])


def _is_key(edit: Edit) -> bool:
    return edit.field is not None and edit.field.kind == "key"


def _kind_of_place(file: Cursor, edit: Edit) -> str:
    path = edit.field.path if edit.field else ()
    name = path[-1] if path else b""
    if name in TITLES and len(path) <= 2:
        return "titles"
    if not file.is_log:
        return "side files"
    if not TOOL_INPUTS.isdisjoint(path):
        return "tool inputs"
    if not TOOL_RESULTS.isdisjoint(path) or path.count(b"content") > 1 or name.endswith((b"output", b"stdout")):
        return "tool results"
    if name in (b"cwd", b"gitBranch", b"branch"):
        return "names of projects and branches"
    if name in (b"content", b"text", b"thinking", b"message"):
        return "prompts and answers"
    return "other fields"


def _in_context(starred: Passage, first: Edit, last: Edit) -> str:
    start, end = max(first.span.start - 4 * _CONTEXT, 0), last.span.end + 4 * _CONTEXT
    if first.field and last.field and first.field.kind == "string":
        start, end = max(start, first.field.start), min(end, last.field.end)

    def readable(data: bytes) -> str:
        text = next(as_seen(data, is_json=starred.is_json)).decode(errors="ignore")
        return re.sub(r"[\s\0-\x1f\x7f-\x9f]+", " ", _MAY_BE_A_SECRET.sub("[...]", text))

    before, after = readable(starred.data[start : first.span.start]), readable(starred.data[last.span.end : end])
    stars = "*" * min(last.span.end - first.span.start, _MOST_STARS)
    return f"{before[-_CONTEXT:]}{stars}{after[:_CONTEXT]}".strip()
