"""Every change to a warehouse's files goes through here."""

import os
import shutil
from pathlib import Path
from typing import BinaryIO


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


def write(path: Path, data: bytes) -> None:
    with create(path) as file:
        file.write(data)
    flush(path)


def overwrite(path: Path, data: bytes) -> None:
    """Readers see the old content or the new. Only for small files that no one holds open, or Windows would refuse."""
    draft = path.with_name(f".{path.name}.new")
    write(draft, data)
    rename(draft, path)


def append_line(path: Path, line: bytes) -> None:
    with path.open("a+b") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(size - 1, 0))
        is_torn = file.read(1) not in (b"", b"\n")
        file.write(b"\n" * is_torn + line + b"\n")


def rename(source: Path, target: Path) -> None:
    os.replace(source, target)
    if os.name == "posix":
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def keep_copy(folder: Path, target: Path) -> None:
    shutil.copytree(folder, target)


def delete(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
