"""The projects that `exclude` in config.toml keeps out of the warehouse."""

import os
import re
import unicodedata
from collections.abc import Iterable
from fnmatch import fnmatchcase

from ccetl.formats.client import Client
from ccetl.formats.registry import client_named
from ccetl.store.cursor import Cursor


def excluded_files(patterns: Iterable[str], files: Iterable[Cursor], others: Iterable[Cursor] = ()) -> set[int]:
    """The ids of the `files` to keep out. A session goes as a whole, so `others` are consulted for its project."""
    patterns, files = [spelling for pattern in patterns for spelling in _spellings(pattern)], list(files)
    if not patterns:
        return set()
    # The main thread comes last and wins: a subagent may work in another directory.
    located = sorted(filter(_names_its_project, (*others, *files)), key=_is_main_thread)
    projects = {file.session_id: file.cwd for file in located if file.session_id}
    excluded = [file for file in files if _is_excluded(patterns, file, projects.get(file.session_id or ""))]
    companions = {path for file in excluded for path in client_named(file.client).companions(file)}
    return {file.file_id for file in excluded} | {file.file_id for file in files if file.path in companions}


def is_masked(directory: str | None) -> bool:
    return "***" in (directory or "")


def _is_main_thread(file: Cursor) -> bool:
    return not client_named(file.client).is_subagent_file(file)


def _names_its_project(file: Cursor) -> bool:
    if not file.cwd:
        return False
    own_folder = client_named(file.client).project_folder_name(file.cwd).lower()
    return _is_main_thread(file) or _project_folder(file) in (None, own_folder)


def _is_excluded(patterns: list[str], file: Cursor, project: str | None) -> bool:
    directories = [_plain(directory) for directory in (project, file.cwd) if directory]
    if any(_matches(pattern, directory) for pattern in patterns for directory in directories):
        return True
    # Before the main log names its directory, or once it has expired, the folder's name is all there is to go by.
    # So it is where a mask has put stars in the directory's name, and the log is not at hand.
    is_named = (project or _names_its_project(file)) and not is_masked(project or file.cwd)
    folder = None if is_named else _project_folder(file)
    return folder is not None and any(_may_hold(folder, pattern, client_named(file.client)) for pattern in patterns)


def _project_folder(file: Cursor) -> str | None:
    folder = client_named(file.client).project_folder_of(file)
    return folder and folder.lower()


def _spellings(pattern: str) -> set[str]:
    """Logs name a directory with its links resolved. `work/*` and `work/**` take in `work` itself."""
    pattern = re.sub(r"[/\\]\*+[/\\]?$", "/", pattern)
    return {_plain(pattern), _plain(os.path.realpath(pattern) if os.path.isabs(pattern) else pattern)}


def _matches(pattern: str, directory: str) -> bool:
    """A pattern names a directory by its whole path or by its last parts, and takes in all that lies below it."""
    if re.match(r"/|\w:", pattern):
        return fnmatchcase(f"{directory}/", f"{pattern}/*") or f"{directory}/".startswith(f"{pattern}/")
    return fnmatchcase(f"/{directory}/", f"*/{pattern}/*") or f"/{pattern}/" in f"/{directory}/"


def _may_hold(folder: str, pattern: str, client: Client) -> bool:
    glob = "*-" + "*".join(map(client.project_folder_name, pattern.removeprefix("/").split("*"))) + "-*"
    # The name of a long path is cut, and then stands for all that start alike.
    return fnmatchcase(f"-{folder}-", glob) or folder == client.project_folder_name(pattern)


def _plain(path: str) -> str:
    """Letter case and the coding of accents are ignored, as the file system of macOS ignores them."""
    return re.sub(r"[/\\]+", "/", unicodedata.normalize("NFC", path)).rstrip("/").lower()
