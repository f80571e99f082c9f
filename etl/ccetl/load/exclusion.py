"""The projects that `exclude` in config.toml keeps out of the warehouse."""

import os
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from ccetl.discover.layout import agent_id_of, project_folder_name
from ccetl.store.cursor import Cursor


def excluded_files(patterns: Iterable[str], files: Iterable[Cursor], others: Iterable[Cursor] = ()) -> set[int]:
    """The ids of the `files` to keep out. A session goes as a whole, so `others` are consulted for its project."""
    patterns, files = [_plain(os.path.expanduser(pattern)) for pattern in patterns], list(files)
    if not patterns:
        return set()
    # The main thread comes last and wins: a subagent may work in another directory.
    located = sorted((file for file in (*others, *files) if file.cwd), key=lambda file: not agent_id_of(file.path))
    projects = {file.session_id: file.cwd for file in located}
    projects.pop(None, None)
    return {file.file_id for file in files if _is_excluded(patterns, file, projects.get(file.session_id))}


def _is_excluded(patterns: list[str], file: Cursor, project: str | None) -> bool:
    if directories := [_plain(directory) for directory in (project, file.cwd) if directory]:
        return any(_matches(pattern, directory) for pattern in patterns for directory in directories)
    # Until a log names its directory, the name of its project folder is all there is to go by.
    top, _, rest = file.relative_path.partition("/")
    folder = rest.partition("/")[0].lower() if top == "projects" else ""
    return any(fnmatchcase(f"-{folder}-", f"*-{_as_folder_pattern(pattern)}-*") for pattern in patterns)


def _matches(pattern: str, directory: str) -> bool:
    """A pattern names a directory by its whole path or by its last parts, and takes in all that lies below it."""
    if re.match(r"/|\w:", pattern):
        return fnmatchcase(f"{directory}/", f"{pattern}/*") or f"{directory}/".startswith(f"{pattern}/")
    return fnmatchcase(f"/{directory}/", f"*/{pattern}/*") or f"/{pattern}/" in f"/{directory}/"


def _as_folder_pattern(pattern: str) -> str:
    return "*".join(map(project_folder_name, pattern.split("*"))).strip("-")


def _plain(path: str) -> str:
    """Letter case is ignored, since the file systems of macOS and Windows ignore it."""
    return path.replace("\\", "/").rstrip("/").lower()
