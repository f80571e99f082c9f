"""Finds the files in a generation that ccetl did not put there, such as a cloud drive's conflicted copies."""

import os
from contextlib import suppress
from pathlib import Path

from ccetl.base.errors import DamageError
from ccetl.store import cache, metadata
from ccetl.store.generation import TABLES, Generation

_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


def files_under(root: Path) -> list[Path]:
    """Without the cache, which can be made again, and what file managers leave. A link counts as a file."""

    def fail(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError):  # A folder that cannot be listed must not pass for an empty one.
            raise error

    if root.is_file():
        return [root]
    paths = []
    for folder, folders, names in os.walk(root, onerror=fail):
        if folder == str(root) and cache.FOLDER in folders + names:
            (folders if cache.FOLDER in folders else names).remove(cache.FOLDER)
        names += [name for name in folders if os.path.islink(os.path.join(folder, name))]
        paths += [Path(folder, name) for name in names if name not in _LITTER and not name.startswith("._")]
    return sorted(paths)


def strays_of(generation: Generation) -> list[Path]:
    paths = files_under(generation.root)  # First, so that a batch that is committed meanwhile is among the expected.
    tables = dict.fromkeys(generation.batches_with_parts(), frozenset(TABLES))
    expected = {generation.root / name for name in metadata.COPIES}
    for batch in generation.marked_batches():
        expected.add(generation.marker(batch))
        with suppress(DamageError, FileNotFoundError):
            tables[batch] = frozenset(generation.parts_of(batch))
    expected |= {generation.parity(batch) for batch in generation.batches_with_parity()}
    expected |= {generation.part(table, batch) for batch in tables for table in tables[batch]}
    return [path for path in paths if path not in expected and path.is_file()]
