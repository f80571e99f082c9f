"""Opens a file for what it holds. A log that its client has compressed is stored as it was before."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from ccetl.base.host.paths import native
from ccetl.formats.registry import share_at

# The one file that was last left half read, by path and time. Unpacking it for each piece would be quadratic.
_unfinished: dict[tuple[str, int], BinaryIO] = {}


@contextmanager
def open_content(path: str, *, is_compressed: bool, keep: bool = False) -> Iterator[BinaryIO]:
    """With `keep`, a compressed file stays unpacked for the next call, unless it was read to its end."""
    if (share := share_at(path)) is not None:
        yield io.BytesIO(share)
        return
    with open(native(path), "rb") as file:
        if not is_compressed:
            yield file
            return
        key = path, os.fstat(file.fileno()).st_mtime_ns
        content = _unfinished.pop(key, None) or _unpacked(file)
    while _unfinished:
        _unfinished.popitem()[1].close()
    try:
        yield content
        if keep and content.read(1):
            _unfinished[key] = content
    finally:
        if key not in _unfinished:
            content.close()


def size_of(file: BinaryIO) -> int:
    return file.seek(0, os.SEEK_END)


def _unpacked(file: BinaryIO) -> BinaryIO:
    import shutil
    import tempfile

    import pyarrow

    content = tempfile.TemporaryFile()  # noqa: SIM115 - It has no name, so nothing is left after a kill.
    try:
        shutil.copyfileobj(pyarrow.CompressedInputStream(file, "zstd"), content)
    except OSError as error:
        content.close()
        raise OSError(error.errno, error.strerror or f"it cannot be unpacked as Zstandard ({error})") from error
    return content
