"""`generation.json`: what a generation was made with. It never changes once the generation is current."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

import orjson

from ccetl.formats.registry import client_named
from ccetl.store import disk
from ccetl.store.cursor import Cursor
from ccetl.store.masks import Mask, Masks
from ccetl.store.shapes import has_shape

FILE_NAME = "generation.json"
# Nothing else says what was forgotten, and without that no log can be loaded.
COPIES = FILE_NAME, "generation.spare.json"
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


@dataclass(frozen=True)
class Forgotten:
    """What must not come back. It holds ids and hashes, and nothing that was said."""

    session_ids: frozenset[str] = frozenset()
    names: frozenset[str] = frozenset()  # A hash of a file's session and name, where the session alone does not tell.
    file_ids: frozenset[int] = frozenset()
    masks: Masks = field(default_factory=Masks)

    @classmethod
    def of(cls, session_ids: Iterable[str], files: list[Cursor]) -> "Forgotten":
        ids = frozenset({*session_ids, *(thread_id for file in files for thread_id in _agent_ids(file))})
        names = frozenset(_name_hash(file.session_id, file.name) for file in files if file.session_id not in ids)
        return cls(ids, names, frozenset(file.file_id for file in files))

    def includes(self, cursor: Cursor) -> bool:
        return (
            cursor.session_id in self.session_ids
            or cursor.file_id in self.file_ids
            or (bool(self.names) and _name_hash(cursor.session_id, cursor.name) in self.names)
        )

    def among(self, files: Iterable[Cursor]) -> set[int]:
        """The ids of those that it includes, and of their subagents' subagents, which may name only their parent."""
        waiting, others = list[Cursor](), defaultdict[str | None, list[Cursor]](list)
        for file in files:
            (waiting if self.includes(file) else others[file.session_id]).append(file)
        for file in waiting:
            waiting += [child for thread_id in _agent_ids(file) for child in others.pop(thread_id, [])]
        return {file.file_id for file in waiting}

    def __or__(self, other: "Forgotten") -> "Forgotten":
        return Forgotten(*(ours | getattr(other, name) for name, ours in vars(self).items()))


def _agent_ids(file: Cursor) -> list[str]:
    return _UUID.findall(file.name) if file.is_log and client_named(file.client).is_subagent_file(file) else []


def _name_hash(session_id: str | None, name: str) -> str:
    return sha256(f"{session_id} {name}".encode()).hexdigest()[:32]


class Parent(TypedDict):
    """A generation was made from the one whose last marker was this. Folders' names repeat between warehouses."""

    marker: str
    digest: int
    last_batch: int  # Of the new generation, when it became current. A copy that lacks it is not whole.


class _Tombstones(TypedDict):
    session_ids: list[str]
    names: list[str]
    file_ids: list[int]
    masks: list[tuple[str, int, int, str, str]]


class _TombstonesOfFormat2(TypedDict):
    session_ids: list[str]
    files: list[tuple[str | None, str]]
    file_ids: list[int]


class Metadata(NamedTuple):
    format: int
    forgotten: Forgotten = Forgotten()
    lineage: Parent | None = None

    def write(self, folder: Path) -> None:
        gone = self.forgotten
        masks = [list(mask) for mask in gone.masks.in_order]
        tombstones = {name: masks if name == "masks" else sorted(values) for name, values in vars(gone).items()}
        saved = {"format": self.format, "forgotten": tombstones, "lineage": self.lineage}
        for name in COPIES:
            disk.overwrite(folder / name, orjson.dumps(saved))


def agreed(copies: list[Metadata]) -> Metadata | None:
    """A flipped bit can turn one id into another, so what either copy has forgotten stays so."""
    return copies[0]._replace(forgotten=copies[0].forgotten | copies[-1].forgotten) if copies else None


def read_metadata(path: Path, newest_format: int) -> Metadata | None:
    """None if it is missing or unreadable. Of a newer format, only the number is read."""
    try:
        saved = orjson.loads(disk.read(path))
    except orjson.JSONDecodeError:
        return None
    if not isinstance(saved, dict) or not has_shape(saved.get("format"), int):
        return None
    if saved["format"] > newest_format:
        return Metadata(saved["format"])
    forgotten, lineage = _forgotten(saved.get("forgotten")), saved.get("lineage")
    return Metadata(saved["format"], forgotten, lineage) if forgotten and has_shape(lineage, Parent | None) else None


def _forgotten(saved: Any) -> Forgotten | None:
    if not saved:
        return Forgotten()
    if has_shape(saved, _TombstonesOfFormat2):
        names = [_name_hash(*file) for file in saved["files"] if file[0] not in saved["session_ids"]]
        saved = saved | {"names": names, "masks": []}
    elif not has_shape(saved, _Tombstones):
        return None
    masks = Masks(tuple(map(Mask._make, saved["masks"])))
    return Forgotten(frozenset(saved["session_ids"]), frozenset(saved["names"]), frozenset(saved["file_ids"]), masks)
