"""Finds the exports in a folder or bucket, and refuses any that is not whole."""

import re
from collections import defaultdict
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from ccetl.base.errors import CcetlError, Warn
from ccetl.base.wording import first_few
from ccetl.share.export.folder import is_passed_over
from ccetl.share.export.publishing import Place
from ccetl.share.export.record import (
    DBT_SOURCES,
    DICTIONARY,
    PART_PATH,
    RECORD,
    STAGED,
    ExportedFile,
    Manifest,
    Record,
    parse_record,
)
from ccetl.share.export.tables import TABLES

DOWNLOADS = 8  # At a time.
_MOST_NAMED = 10
_LITTER = re.compile(r"\..*|desktop\.ini|thumbs\.db|.*\.tmp", re.IGNORECASE)
_OURS = re.compile(r"ccetl[-_](export|staged|[0-9a-f]{16})|_data_dictionary|_dbt_sources|\.partial$")


@dataclass(frozen=True)
class Export:
    prefix: str  # Its folder below the team's, with a slash at the end unless it is the team's own.
    name: str  # For people.
    record: Record
    manifest: Manifest
    parts: list[ExportedFile]

    @property
    def columns(self) -> dict[str, list[str]]:
        return self.manifest.columns


class DamagedExportError(CcetlError):
    """Totals without it would be too small, so there are none."""

    def __init__(self, problems: dict[str, str]) -> None:
        lines = [f"{name} is half copied or damaged: {problem}." for name, problem in sorted(problems.items())]
        more = [f"So are {len(lines) - _MOST_NAMED} more."] if len(lines) > _MOST_NAMED else []
        advice = "Let the copy finish, or export to it again. To get totals without it, move it out of the folder."
        super().__init__("\n".join([*lines[:_MOST_NAMED], *more, advice]))


def find_exports(place: Place, warn: Warn) -> list[Export]:
    """An export that is written meanwhile can look damaged once, but not twice with the same record."""
    suspects: dict[str, bytes | None] = {}
    while True:
        folders = _by_export(listing := place.sizes())
        with ThreadPoolExecutor(DOWNLOADS) as pool:
            records = dict(zip(folders, pool.map(place.read, [prefix + RECORD for prefix in folders]), strict=True))
        exports, problems, unfinished = [], {}, []
        for prefix, sizes in sorted(folders.items()):
            name = place.describe(prefix)
            if records[prefix] is None and all(file.startswith(STAGED) for file in sizes):
                unfinished.append(name)
            elif isinstance(found := _checked(prefix, name, records[prefix], sizes), Export):
                exports.append(found)
            else:
                problems[prefix] = found
        if not problems:
            break
        if lasting := [prefix for prefix in problems if prefix in suspects and suspects[prefix] == records[prefix]]:
            raise DamagedExportError({place.describe(prefix): problems[prefix] for prefix in lasting})
        suspects = {prefix: records[prefix] for prefix in problems}
    for name in sorted([*unfinished, *map(place.describe, _begun(listing, folders))]):
        warn(f"{name} has not finished its first export, or its first copy, so it is not in these totals.")
    if not exports:
        raise CcetlError(f"There is no export in {place}. Name a folder that `ccetl export` wrote, or one above it.")
    return sorted(exports, key=lambda export: export.record.part_name)  # It never changes, and breaks ties.


def named(exports: list[Export]) -> str:
    return first_few(sorted({export.name for export in exports}), 3)


def _by_export(sizes: dict[str, int]) -> dict[str, dict[str, int]]:
    folders: dict[str, dict[str, int]] = defaultdict(dict)
    for path, size in sizes.items():
        steps = path.split("/")
        if steps[-1] in (RECORD, DICTIONARY, DBT_SOURCES) or steps[-1].startswith(STAGED):
            above, name = steps[:-1], steps[-1]
        elif not PART_PATH.fullmatch(name := "/".join(steps[-3:])):
            continue
        else:
            above = steps[:-3]
        if not any(map(is_passed_over, above)):
            folders[path.removesuffix(name)][name] = size
    return folders


def _begun(listing: Collection[str], exports: Collection[str]) -> set[str]:
    """The folders that have no file of an export yet, but only what an export or a copy makes first."""
    begun, filled = set(), set[str]()
    for path in listing:
        *above, name = path.split("/")
        prefixes = ["".join(f"{step}/" for step in above[:depth]) for depth in range(len(above) + 1)]
        if any(prefix in exports for prefix in prefixes):
            filled.update(prefixes)
        elif not any(map(is_passed_over, above)):
            table = next((depth for depth, step in enumerate(above) if step in TABLES), None)
            if table is not None or _OURS.search(name):
                begun.add(prefixes[len(above) if table is None else table])
            elif name and not _LITTER.fullmatch(name):
                filled.update(prefixes)
    begun.discard("")
    # Empty folders count too, by the outermost. One that holds the user's own files is no export.
    empty = {path for path in listing if path.endswith("/") and path not in filled}
    begun |= {path for path in empty if not any(other.startswith(path) for other in begun)}
    return {path for path in begun if not any(path != other and path.startswith(other) for other in begun)}


def _checked(prefix: str, name: str, data: bytes | None, sizes: dict[str, int]) -> Export | str:
    """The export, or what is wrong with it."""
    if data is None:
        return f"{RECORD} is missing"
    if (record := parse_record(data)) is None:
        return f"{RECORD} cannot be read"
    paths = [path for path in sizes if PART_PATH.fullmatch(path)]
    if stranger := next((path for path in paths if not path.endswith(record.part_name)), None):
        return f"{stranger} is from another export, and each needs a folder of its own"
    if record.manifest is None:
        raise CcetlError(
            f"{name} was exported by ccetl 0.1, so its rows have no keys, and could count twice. "
            "Have its owner upgrade ccetl and export to it again, or move it out of the folder."
        )
    # An added view is dropped by deleting its folder, and no total comes from it.
    parts = [part for part in record.manifest.parts if part.table not in record.settings.views or part.table in TABLES]
    for part in parts:
        if part.size not in (sizes.get(part.path), sizes.get(part.staged)):
            size = sizes.get(part.path)
            return f"{part.path} " + ("is missing" if size is None else f"has {size:,} bytes, not {part.size:,}")
    return Export(prefix, name, record, record.manifest, parts)
