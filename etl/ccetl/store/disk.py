"""Every change to a warehouse's files goes through here."""

import errno
import os
import shutil
import sys
from pathlib import Path
from time import sleep
from typing import BinaryIO

# Windows refuses to rename what is open, and a reader or a virus scanner may have it open for a moment.
_PAUSES_SECONDS = (0.01, 0.05, 0.25, 1, 2) if os.name == "nt" else ()


def make_folder(path: Path) -> None:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)


def make_private(path: Path) -> None:
    path.chmod(0o700)


def create(path: Path) -> BinaryIO:
    """For scratch files, which must be flushed before they are renamed into place."""
    return path.open("wb")


def flush(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def flush_folder(path: Path) -> None:
    """Makes the names in it last. Windows has no such call, and journals them."""
    if os.name == "posix":
        folder = os.open(path, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def barrier(folder: Path) -> None:
    """All that was flushed is on the medium before anything that follows. On macOS, fsync leaves it in the drive."""
    if sys.platform == "darwin":
        import fcntl

        descriptor = os.open(folder, os.O_RDONLY)
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
        except OSError as error:
            if error.errno not in (errno.ENOTSUP, errno.EINVAL, errno.ENOTTY):  # A share may have only fsync.
                raise
        finally:
            os.close(descriptor)


def write_at(path: Path, offset: int, data: bytes) -> None:
    """For scratch files that are put together out of order."""
    with path.open("r+b") if path.exists() else create(path) as file:
        file.seek(offset)
        file.write(data)


def write(path: Path, data: bytes) -> None:
    with create(path) as file:
        file.write(data)
    flush(path)


def overwrite(path: Path, data: bytes, draft: Path | None = None) -> None:
    """Readers see the old content or the new. Windows refuses while someone holds the file open."""
    draft = draft or path.with_name(f".{path.name}.new")
    write(draft, data)
    rename(draft, path)


def append_line(path: Path, line: bytes) -> None:
    with path.open("a+b") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(size - 1, 0))
        is_torn = file.read(1) not in (b"", b"\n")
        file.write(b"\n" * is_torn + line + b"\n")


def rename(source: Path, target: Path) -> None:
    for pause in (*_PAUSES_SECONDS, None):
        try:
            os.replace(source, target)
            break
        except PermissionError:
            if pause is None:
                raise
            sleep(pause)
    flush_folder(target.parent)


def delete(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def read(path: Path) -> bytes:
    """Empty if the file is missing or its sector cannot be read. For files whose content is checked anyway."""
    try:
        return path.read_bytes()
    except OSError as error:
        if error.errno not in (errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.EIO):
            raise
        return b""


def names_in(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return []
