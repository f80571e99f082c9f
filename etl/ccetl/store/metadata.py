"""`generation.json`: what a generation was made with. It never changes once the generation is current."""

from pathlib import Path
from typing import Any, NamedTuple, TypedDict

import orjson

from ccetl.store import disk
from ccetl.store.forgotten import Forgotten, ForgottenLog, Spawn, name_hash
from ccetl.store.masks import Mask, Masks
from ccetl.store.shapes import has_shape

FILE_NAME = "generation.json"
# Nothing else says what was forgotten, and without that no log can be loaded.
COPIES = FILE_NAME, "generation.spare.json"


class Parent(TypedDict):
    """A generation was made from the one whose last marker was this. Folders' names repeat between warehouses."""

    marker: str
    digest: int
    last_batch: int  # Of the new generation, when it became current. A copy that lacks it is not whole.


class _Tombstones(TypedDict):
    session_ids: list[str]
    names: list[str]
    file_ids: list[int]
    masks: list[tuple[str, int, int, str, str] | tuple[str, int, int, str, str, bool]]
    cutoffs: list[tuple[str, int]]
    logs: list[tuple[int, str, int]]
    spawns: list[tuple[str, int]]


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
        tombstones = {
            "session_ids": sorted(gone.session_ids),
            "names": sorted(gone.names),
            "file_ids": sorted(gone.file_ids),
            "masks": list(map(list, gone.masks.in_order)),
            "cutoffs": sorted(gone.masks.cutoffs),
            "logs": sorted(map(list, gone.logs)),
            "spawns": sorted(map(list, gone.spawns)),
        }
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
        names = [name_hash(*file) for file in saved["files"] if file[0] not in saved["session_ids"]]
        saved = {"session_ids": saved["session_ids"], "names": names, "file_ids": saved["file_ids"], "masks": []}
    if isinstance(saved, dict) and "cutoffs" not in saved:  # Format 3 had none of these.
        saved = {"cutoffs": [], "logs": [], "spawns": []} | saved
    if not has_shape(saved, _Tombstones):
        return None
    return Forgotten(
        frozenset(saved["session_ids"]),
        frozenset(saved["names"]),
        frozenset(saved["file_ids"]),
        Masks(tuple(Mask(*mask) for mask in saved["masks"]), frozenset(map(tuple, saved["cutoffs"]))),
        frozenset(map(ForgottenLog._make, saved["logs"])),
        frozenset(map(Spawn._make, saved["spawns"])),
    )
