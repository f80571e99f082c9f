"""Takes an export from one whole state to the next.

A part's path never changes, so a tool that globs the folder sees each row once. Changed parts are first staged under
other names. Writing the record commits them, and only then do they take their places. So every part that the manifest
lists is either staged or in place, whenever a writer stops, and the next writer finishes the moves.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from ccetl.base.errors import CcetlError
from ccetl.share.export.address import BucketAddress
from ccetl.share.export.folder import Folder
from ccetl.share.export.record import (
    DICTIONARY,
    PART_PATH,
    RECORD,
    STAGED,
    ExportedFile,
    Record,
    checksum,
    parse_record,
)

if TYPE_CHECKING:
    from ccetl.share.export.bucket import Bucket

Place: TypeAlias = "Folder | Bucket"


class Draft(NamedTuple):
    file: Path
    digest: str


def place_at(address: Path | BucketAddress) -> Place:
    if isinstance(address, Path):
        return Folder(address)
    from ccetl.share.export.bucket import Bucket

    return Bucket(address)


class Publisher:
    """Make it inside the place's `workspace`."""

    def __init__(self, place: Place) -> None:
        self.written = self.removed = 0
        self._place, self._sizes = place, place.own_sizes()
        self.earlier = self._read_record()
        manifest = self.earlier and self.earlier.manifest
        self._listed = {part.path: part for part in manifest.parts} if manifest else {}
        self._move_into_place(self._listed.values())

    def holds(self, table: str) -> bool:
        return bool(self.earlier and self._own_files([table], self.earlier.part_name))

    def stage(self, path: str, draft: Draft) -> ExportedFile:
        """The part for the new manifest, which is the one in place if that has the same rows."""
        if (listed := self._listed.get(path)) and listed.digest == draft.digest and self._is_intact(listed):
            return listed
        part = ExportedFile(path, draft.file.stat().st_size, checksum(draft.file), draft.digest)
        if self._sizes.get(part.staged) != part.size:
            self._place.put(draft.file, part.staged)
            self._sizes[part.staged] = part.size
        self.written += 1
        return part

    def commit(self, record: Record, documents: dict[str, str]) -> None:
        assert record.manifest
        # Until their files are gone the record names the dropped views, or a run after a crash would not know of them.
        views = sorted({*record.settings.views, *(self.earlier.settings.views if self.earlier else ())})
        self._write(RECORD, replace(record, settings=replace(record.settings, views=views)).encoded())
        self._move_into_place(record.manifest.parts)
        tables = {*views, *record.manifest.columns}
        gone = self._own_files(tables, record.part_name) - {part.path for part in record.manifest.parts}
        for name in sorted(gone.union(name for name in self._sizes if name.startswith(STAGED))):
            self._place.delete(name)
        self.removed = len(gone)
        for name, text in documents.items():
            self._write(name, text.encode())
        self._write(RECORD, record.encoded())

    def _read_record(self) -> Record | None:
        advice, where = "Export to a new folder, or delete this one.", self._place.describe(RECORD)
        if (data := self._place.read(RECORD)) is None:
            if other := next((name for name in self._sizes if name == DICTIONARY or PART_PATH.fullmatch(name)), None):
                raise CcetlError(
                    f"{where} is missing, so ccetl cannot tell who wrote {self._place.describe(other)}. {advice}"
                )
            return None
        if record := parse_record(data):
            return record
        raise CcetlError(f"{where} is damaged, or from a newer ccetl. {advice}")

    def _own_files(self, tables: Collection[str], part_name: str) -> set[str]:
        matches = filter(None, map(PART_PATH.fullmatch, self._sizes))
        return {match[0] for match in matches if match["table"] in tables and match["name"] == part_name}

    def _is_intact(self, part: ExportedFile) -> bool:
        """In a bucket only the size is checked, since the bytes would have to be downloaded."""
        if self._sizes.get(part.path) != part.size:
            return False
        return not isinstance(self._place, Folder) or checksum(self._place.root / part.path) == part.checksum

    def _move_into_place(self, parts: Iterable[ExportedFile]) -> None:
        for part in parts:
            if part.staged in self._sizes:
                self._place.move(part.staged, part.path)
                self._sizes[part.path] = self._sizes.pop(part.staged)

    def _write(self, name: str, data: bytes) -> None:
        if self._place.read(name) != data:
            self._place.write(name, data)
