"""Exports on a disk. Files are named from the root, with forward slashes, as in a bucket."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from ccetl.base.errors import CcetlError
from ccetl.store import disk
from ccetl.store.locking import exclusive

_SYSTEM_FOLDERS = {"lost+found", "$recycle.bin", "#recycle", "#snapshot", "@eadir", "system volume information"}


@dataclass(frozen=True)
class Folder:
    root: Path

    def __str__(self) -> str:
        return str(self.root)

    def describe(self, name: str) -> str:
        return str(self.root / name)

    def own_sizes(self) -> dict[str, int]:
        """Of the files where one export keeps its own. The user may keep anything else here."""
        paths = [*self.root.iterdir(), *self.root.glob("*/month=*/*")]
        return {path.relative_to(self.root).as_posix(): path.stat().st_size for path in paths if path.is_file()}

    def sizes(self) -> dict[str, int]:
        """Of the files at any depth. Links are followed, since a team's folder may gather exports by them.

        A folder is there too, with a slash at its end.
        """
        sizes: dict[str, int] = {}
        waiting, linked = [""], {str(self.root)}
        while waiting:
            prefix = waiting.pop()
            # An export may remove a file or a folder at any moment.
            with suppress(FileNotFoundError), os.scandir(self.root / prefix) as entries:
                for entry in entries:
                    if entry.is_file():
                        with suppress(FileNotFoundError):
                            sizes[prefix + entry.name] = entry.stat().st_size
                    elif not is_passed_over(entry.name) and _is_new_folder(entry, linked):
                        waiting.append(f"{prefix}{entry.name}/")
                        sizes[waiting[-1]] = 0
        return sizes

    def read(self, name: str) -> bytes | None:
        with suppress(FileNotFoundError):
            return (self.root / name).read_bytes()
        return None

    def fetch(self, name: str, scratch: Path) -> Path | None:
        """The file on a local disk, where it already is."""
        return path if (path := self.root / name).is_file() else None

    def write(self, name: str, data: bytes) -> None:
        disk.overwrite(self.root / name, data)

    def put(self, draft: Path, name: str) -> None:
        disk.flush(draft)
        disk.rename(draft, self.root / name)

    def move(self, name: str, new_name: str) -> None:
        (self.root / new_name).parent.mkdir(parents=True, exist_ok=True)
        disk.rename(self.root / name, self.root / new_name)

    def delete(self, name: str) -> None:
        disk.delete(self.root / name)
        for folder in Path(name).parents[:-1]:
            with suppress(OSError):  # It holds something else.
                (self.root / folder).rmdir()

    @contextmanager
    def workspace(self, on_wait: Callable[[str], None]) -> Iterator[Path]:
        """A folder for the drafts of one writer at a time."""
        drafts = self.root / ".ccetl-drafts"
        with exclusive(self.root / ".ccetl-export.lock", on_wait):
            disk.delete(drafts)
            # Not a private folder: on Windows its files would keep that access list when they are moved out.
            drafts.mkdir()
            try:
                yield drafts
            finally:
                disk.delete(drafts)


def is_passed_over(folder: str) -> bool:
    """Hidden folders and bins hold old versions and deleted exports, and are often unreadable."""
    return folder.startswith(".") or folder.lower() in _SYSTEM_FOLDERS


def _is_new_folder(entry: os.DirEntry[str], linked: set[str]) -> bool:
    if not entry.is_symlink():
        return entry.is_dir()
    if not entry.is_dir():
        raise CcetlError(f"{entry.path} is a link to something that is missing, so totals could be too small.")
    target = os.path.realpath(entry)
    is_new = target not in linked
    linked.add(target)
    return is_new
