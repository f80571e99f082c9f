"""An export's record: what was asked for, and the manifest of the files that make one whole state."""

import re
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import orjson
from xxhash import xxh3_128

from ccetl.model.pseudonyms.expressions import fingerprint
from ccetl.share.export.settings import SavedFilters, Settings

# Readers of Parquet pass over names that start with `_` or `.`.
RECORD = "_ccetl_export.json"
DICTIONARY = "_data_dictionary.md"
DBT_SOURCES = "_dbt_sources.yml"
STAGED = ".ccetl-staged-"
_PART_NAME = r"ccetl-[0-9a-f]{16}\.parquet"
PART_PATH = re.compile(rf"(?P<table>[^./\\][^/\\]*)/month=(?P<month>\d{{4}}-\d\d|undated)/(?P<name>{_PART_NAME})")


@dataclass(frozen=True)
class ExportedFile:
    """One month of one table."""

    path: str
    size: int
    checksum: str  # Of the bytes.
    digest: str  # Of the rows, in any order.

    @property
    def table(self) -> str:
        return self.path.partition("/")[0]

    @property
    def month(self) -> str:
        return self.path.split("/")[1].removeprefix("month=")

    @property
    def staged(self) -> str:
        """Where the file is from just before the manifest lists it until it takes its place."""
        return STAGED + fingerprint(self.path + self.checksum)


@dataclass(frozen=True)
class Manifest:
    exported_on: date  # A day, so that an export with nothing new writes at most once a day.
    prices: str  # A fingerprint of the rates that the costs were worked out with.
    sources: list[str]
    columns: dict[str, list[str]]
    parts: list[ExportedFile]


@dataclass(frozen=True)
class Record:
    origin: str  # Stands for the warehouse.
    part_name: str
    settings: Settings
    manifest: Manifest | None = None  # ccetl 0.1 wrote none.

    def encoded(self) -> bytes:
        return orjson.dumps(self, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def parse_record(data: bytes) -> Record | None:
    """None if it is damaged, or from a newer ccetl."""
    try:
        fields = orjson.loads(data.decode("utf-8-sig"))
        settings = Settings(**fields["settings"] | {"filters": SavedFilters(**fields["settings"]["filters"])})
        manifest = _manifest(fields["manifest"]) if "manifest" in fields else None
        record = Record(**fields | {"settings": settings, "manifest": manifest})
        stays_inside = (
            re.fullmatch(_PART_NAME, record.part_name)
            and all(Path(view).name == view and not view.startswith(".") for view in settings.views)
            and all(PART_PATH.fullmatch(part.path) for part in (manifest.parts if manifest else ()))
        )
    except (ValueError, TypeError, KeyError, AttributeError):
        return None
    return record if stays_inside and isinstance(settings.with_text, bool) else None


def checksum(path: Path) -> str:
    digest = xxh3_128()
    with path.open("rb", buffering=0) as file:
        while data := file.read(4 << 20):  # In large pieces, threads seldom wait for each other.
            digest.update(data)
    return digest.hexdigest()


def _manifest(fields: dict[str, Any]) -> Manifest:
    """Keys that a newer ccetl has added are passed over, so that a team can upgrade one by one."""
    parts = [
        ExportedFile(part["path"], int(part["size"]), str(part["checksum"]), part["digest"]) for part in fields["parts"]
    ]
    columns = {table: list(map(str, names)) for table, names in fields["columns"].items()}
    if columns.keys() != {part.table for part in parts}:
        raise ValueError(columns)
    day, sources = date.fromisoformat(fields["exported_on"]), list(map(str, fields["sources"]))
    return Manifest(day, str(fields["prices"]), sources, columns, parts)


def may_hold_text(place: str) -> bool:
    """A bucket is not asked, since that would need the network."""
    path = Path(place, RECORD)
    record = parse_record(path.read_bytes()) if "://" not in place and path.is_file() else None
    return record is None or record.settings.with_text
