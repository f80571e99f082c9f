"""Files of a warehouse that may hold logs, taken for what they contain and not for what they are named."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

from ccetl.archive.mending import restorable
from ccetl.archive.stored_bytes import BYTE_TABLES, Piece, Reader, cursors_in, pieces_in
from ccetl.base.errors import DamageError
from ccetl.store import metadata, parts
from ccetl.store.cursor import Cursor
from ccetl.store.folder import WarehouseFolder
from ccetl.store.forgotten import Forgotten
from ccetl.store.generation import BATCH_NAME, FORMAT, Generation
from ccetl.store.markers import PartSize, read_cursors, read_header
from ccetl.store.parity import Parity
from ccetl.store.strays import files_under, strays_of


class LeftoverCopy:
    """A generation, a set-aside folder, or some of their files. Any of it may be missing, altered or misnamed."""

    def __init__(self, root: Path, paths: Iterable[Path] | None = None) -> None:
        self.root, self._is_whole_folder = root, paths is None
        # A conflicted copy has the longer name, so the proper file is read after it and prevails.
        self.paths = sorted(files_under(root) if paths is None else paths, key=lambda path: (-len(path.name), path))
        self.forgotten = Forgotten()
        self._cursors_by_stem: dict[str, list[Cursor]] = defaultdict(list)
        self._sizes: set[tuple[int, int]] = set()  # The length and digest of each part that a marker names.
        self._lists: set[Path] = set()  # The metadata files, markers and `files` parts that could be read.
        own = metadata.read_metadata(root / metadata.FILE_NAME, FORMAT)
        self._readable = [] if own and own.format > FORMAT else [path for path in self.paths if path.is_file()]
        for path in self._readable:
            with suppress(DamageError):
                self._read_list(path)

    @cached_property
    def states(self) -> list[Cursor]:
        """Every length that it says each file has had, shortest first."""
        cursors = (cursor for cursors in self._cursors_by_stem.values() for cursor in cursors)
        in_order = sorted(cursors, key=lambda cursor: (cursor.size, cursor.revision))
        return list({(cursor.file_id, cursor.size, cursor.checksum): cursor for cursor in in_order}.values())

    def pieces(self, file_ids: Collection[int]) -> Iterator[Piece]:
        """All that can be read of those files, in no order."""
        for path, held in self._file_ids.items():
            if not held.isdisjoint(file_ids):
                yield from pieces_in(path, file_ids, self._reader(path))

    def unexplained(self) -> list[Path]:
        """The files that might hold anything more than `states` says."""
        explained = self._lists | {path for path in self._readable if self._is_described(path)}
        in_doubt = {path.stem for path in self.paths if path.parent.name in BYTE_TABLES and path not in explained}
        # The rest of a batch is derived from its bytes. It stays with them, and it goes with them.
        explained |= {path for path in self._readable if _is_named_as_a_batch(path) or _is_parity(path)}
        return [path for path in self.paths if path not in explained or path.stem in in_doubt]

    def _read_list(self, path: Path) -> None:
        if path.parent.name == "commits":
            self._cursors_by_stem[path.name] += read_cursors(path)
            self._sizes |= {(size.bytes, size.digest) for size in read_header(path).parts.values()}
        elif path.parent.name == "files":
            self._cursors_by_stem[path.stem] += cursors_in(path)
        elif path.name.startswith("generation") and (saved := metadata.read_metadata(path, FORMAT)):
            if saved.format > FORMAT:
                return
            self.forgotten |= saved.forgotten
        else:
            return
        self._lists.add(path)

    @cached_property
    def _sound_parts(self) -> dict[Path, Path | bytes | None]:
        """Each part that holds bytes, as a marker describes it: the file, or what parity restores. Else None."""
        paths = (path for path in self._readable if path.parent.name in BYTE_TABLES)
        sound: dict[Path, Path | bytes | None] = {
            path: path if PartSize.of(path, 0)[1:] in self._sizes else None for path in paths
        }
        generation = Generation(self.root)
        for batch in generation.batches_with_parity() if self._is_whole_folder and self._readable else ():
            sound |= {
                path: data for path, data in restorable(generation, batch).items() if path.parent.name in BYTE_TABLES
            }
        return sound

    def _reader(self, path: Path) -> Reader:
        return partial(parts.readable_rows, self._sound_parts[path] or path)

    @cached_property
    def _file_ids(self) -> dict[Path, set[int]]:
        file_ids: dict[Path, set[int]] = defaultdict(set)
        for path in self._sound_parts:
            for group in self._reader(path)(columns=["file_id"]):
                file_ids[path].update(group["file_id"].unique().to_pylist())
        return file_ids

    def _is_described(self, path: Path) -> bool:
        """Whether a marker gives its digest, or else all its bytes lie within the files that its batch lists."""
        if self._sound_parts.get(path) or PartSize.of(path, 0)[1:] in self._sizes:
            return True
        if path.parent.name not in BYTE_TABLES:
            return False
        ends = {cursor.file_id: cursor.size for cursor in self._cursors_by_stem.get(path.stem, [])}
        try:
            return all(offset + len(data) <= ends.get(file_id, -1) for file_id, offset, data in pieces_in(path))
        except DamageError:
            return False


def leftovers(warehouse: WarehouseFolder, current: Generation) -> list[LeftoverCopy]:
    """All that lies outside the current commit: stray files, other generations, and what was set aside."""
    strays = [LeftoverCopy(current.root, paths)] if (paths := strays_of(current)) else []
    return strays + [LeftoverCopy(folder) for folder in warehouse.side_folders() if folder != current.root]


def _is_named_as_a_batch(path: Path) -> bool:
    suffix = "" if path.parent.name in ("commits", "parity") else ".parquet"
    return path.suffix == suffix and BATCH_NAME.fullmatch(path.stem) is not None


def _is_parity(path: Path) -> bool:
    return path.parent.name == "parity" and Parity.read(path) is not None
