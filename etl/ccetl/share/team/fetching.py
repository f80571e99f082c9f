"""Gets an export's parts as local files, each checked against the manifest."""

import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from ccetl.base.errors import CcetlError
from ccetl.share.export.publishing import Place
from ccetl.share.export.record import RECORD, ExportedFile, checksum, parse_record
from ccetl.share.team.finding import DamagedExportError, Export


class ExportChangedError(CcetlError):
    def __init__(self, export: Export) -> None:
        super().__init__(f"{export.name} was exported to while it was being read. Run this again.")


class Fetcher:
    """With `keeps_copies`, no later export can change a file that was fetched."""

    def __init__(self, place: Place, scratch: Path, *, keeps_copies: bool) -> None:
        self._place, self._scratch, self._keeps_copies = place, scratch, keeps_copies
        self._read_in_place: dict[str, Export] = {}

    def fetch(self, export: Export, part: ExportedFile) -> Path:
        # A staged part may be moved into place between two looks.
        for name in (part.path, part.staged, part.path):
            with suppress(FileNotFoundError):
                if (file := self._local(export, name, may_move=name == part.staged)) and checksum(
                    file
                ) == part.checksum:
                    return file
        self._check(export)
        raise DamagedExportError({export.name: f"{part.path} is not the file that was exported"})

    def check_unchanged(self) -> None:
        """A record is written before any of its parts is replaced."""
        for export in self._read_in_place.values():
            self._check(export)

    def _local(self, export: Export, name: str, *, may_move: bool) -> Path | None:
        file = self._place.fetch(export.prefix + name, self._scratch)
        if file is None or file.parent == self._scratch:
            return file
        if may_move or self._keeps_copies:
            return shutil.copyfile(file, self._scratch / secrets.token_hex(8))
        self._read_in_place[export.prefix] = export
        return file

    def _check(self, export: Export) -> None:
        record = parse_record(self._place.read(export.prefix + RECORD) or b"")
        if record is None or record.manifest != export.record.manifest:
            raise ExportChangedError(export)
