"""The whole texts of a file that one log record shows. They stay in the record, and are known by their keys."""

import ntpath
import posixpath
from typing import NamedTuple

from ccetl.formats.rows import key_of

_DEVICE_PREFIX = "\\\\?\\"
_LOST_BYTES = "\N{REPLACEMENT CHARACTER}"  # What a client logs for bytes that are not UTF-8.


def without_device_prefix(path: str) -> str:
    """Windows can put `\\\\?\\` before a path to lift its limit on length. The file is the same without it."""
    if not path.startswith(_DEVICE_PREFIX):
        return path
    rest = path.removeprefix(_DEVICE_PREFIX)
    return "\\" + rest[3:] if rest[:4].upper() == "UNC\\" else rest


def folder_in(value: object) -> str | None:
    """A logged working directory."""
    return without_device_prefix(value) if type(value) is str and value else None


def absolute(path: str, cwd: str | None) -> str:
    """As the machine that logged it would read it, so that one file has one path."""
    path = without_device_prefix(path)
    paths = ntpath if "\\" in (cwd or "") or path[1:2] == ":" or path.startswith("\\") else posixpath
    return path if path.startswith("~") else str(paths.normpath(paths.join(cwd or "", path)))


class FileStates(NamedTuple):
    """None where the record does not give all of it."""

    before: str | None = None
    after: str | None = None

    def as_detail(self, text_offset: int | None = None) -> dict[str, int | None]:
        """`text_offset` is that of the record, if the note is on another."""
        before_key, after_key = (None if text is None or _LOST_BYTES in text else key_of(text) for text in self)
        return {"before_key": before_key, "after_key": after_key, "text_offset": text_offset}
