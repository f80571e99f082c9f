"""Reaches a file however long its path is.

Unless its registry says otherwise, Windows answers "not found" to a path of 260 characters that lacks a prefix.
"""

import os

_PREFIX, _SHARE_PREFIX = "\\\\?\\", "\\\\?\\UNC\\"


def native(path: str | os.PathLike[str]) -> str:
    """The form to give to the operating system, and never to store or show."""
    if os.name != "nt":
        return os.fspath(path)
    whole = os.path.abspath(path)
    if whole.startswith((_PREFIX, "\\\\.\\")):
        return whole
    return _SHARE_PREFIX + whole[2:] if whole.startswith("\\\\") else _PREFIX + whole


def real_path(path: str | os.PathLike[str]) -> str:
    """The form to store: absolute, with links resolved and forward slashes."""
    real = os.path.realpath(native(path))
    if os.name != "nt":
        return real
    plain = "\\\\" + real.removeprefix(_SHARE_PREFIX) if real.startswith(_SHARE_PREFIX) else real.removeprefix(_PREFIX)
    return (plain if os.path.isabs(plain) else real).replace("\\", "/")  # A volume with no letter keeps the prefix.


def was_deleted(path: str, error: OSError) -> bool:
    """Whether a file failed to open because it has gone. "Not found" is no proof while its folder still lists it."""
    if not isinstance(error, FileNotFoundError):
        return False
    folder, name = os.path.split(path)
    try:
        return name not in os.listdir(native(folder))
    except OSError as failure:
        return folder == path or was_deleted(folder, failure)
