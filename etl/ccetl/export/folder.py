"""An export's folder: its record, its lock, and which of its files are ours.

A part's name never changes, so one rename replaces it. The record gives that name and the tables, and is written
before any part, so a run after a crash knows every file that it may replace or delete.
"""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import orjson

from ccetl.errors import CcetlError
from ccetl.export.settings import Filters, Settings
from ccetl.store import disk
from ccetl.store.locking import exclusive

_PART_NAME = re.compile(r"ccetl-[0-9a-f]{16}\.parquet")


@dataclass(frozen=True)
class Record:
    origin: str  # Stands for the warehouse.
    part_name: str
    settings: Settings


@dataclass(frozen=True)
class Folder:
    """Readers of Parquet pass over names that start with `_` or `.`, and no draft's name ends in `.parquet`."""

    root: Path

    @property
    def dictionary(self) -> Path:
        return self.root / "_data_dictionary.md"

    @property
    def _record(self) -> Path:
        return self.root / "_ccetl_export.json"

    def part(self, table: str, month: str, part_name: str) -> Path:
        return self.root / table / f"month={month}" / part_name

    def parts(self, table: str, part_name: str) -> set[Path]:
        return set((self.root / table).glob(f"month=*/{part_name}"))

    def lock(self, on_wait: Callable[[str], None]) -> AbstractContextManager[None]:
        return exclusive(self.root / ".ccetl-export.lock", on_wait)

    @contextmanager
    def drafts(self) -> Iterator[Path]:
        drafts = self.root / ".ccetl-drafts"
        disk.delete(drafts)
        disk.make_folder(drafts)
        try:
            yield drafts
        finally:
            disk.delete(drafts)

    def read_record(self) -> Record | None:
        advice = "Export to a new folder, or delete this one."
        if not self._record.exists():
            for path in (self.dictionary, *self.root.glob("*/month=*/ccetl-*.parquet")):
                if path.exists():
                    raise CcetlError(f"{self._record} is missing, so ccetl cannot tell who wrote {path}. {advice}")
            return None
        try:
            return _parse_record(self._record.read_bytes())
        except (ValueError, TypeError, KeyError) as error:
            raise CcetlError(f"{self._record} is damaged, or from a newer ccetl. {advice}") from error

    def write_record(self, record: Record) -> None:
        _write_if_changed(self._record, orjson.dumps(record, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))

    def write_dictionary(self, text: str) -> None:
        _write_if_changed(self.dictionary, text.encode())

    def publish(self, draft: Path, part: Path) -> None:
        part.parent.mkdir(parents=True, exist_ok=True)
        disk.rename(draft, part)

    def remove(self, parts: Collection[Path]) -> None:
        for part in parts:
            part.unlink()
            for folder in part.parents[:2]:
                with suppress(OSError):  # It holds something else.
                    folder.rmdir()


def _parse_record(data: bytes) -> Record:
    fields = orjson.loads(data)
    settings = Settings(**fields["settings"] | {"filters": Filters(**fields["settings"]["filters"])})
    record = Record(**fields | {"settings": settings})
    stays_inside = _PART_NAME.fullmatch(record.part_name) and all(
        Path(view).name == view and not view.startswith(".") for view in settings.views
    )
    if not stays_inside or not isinstance(settings.with_text, bool):
        raise ValueError(record)
    return record


def _write_if_changed(path: Path, data: bytes) -> None:
    if not path.exists() or path.read_bytes() != data:
        disk.overwrite(path, data)
