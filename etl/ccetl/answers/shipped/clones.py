"""Finds and opens git repositories.

A folder's name comes from a log, so its repository is not to be trusted. It is read with libgit2, which starts no
program whatever a repository's settings say, and which uses the network only when it is told to fetch or push.
"""

import os
import re
from pathlib import Path

import pygit2
from pygit2.enums import Option

from ccetl.base.errors import CcetlError

_WORKTREE = re.compile(r"(?:[/\\]\.claude[/\\]|[/\\]?\.)worktrees[/\\].+")
_ON_ANOTHER_MACHINE = re.compile(r"[/\\]{2}")  # On Windows, even a look at \\host\share connects to that host.


class Clones:
    """Each repository is opened once, however many of its folders and worktrees are asked for."""

    def __init__(self) -> None:
        # Older versions of git mark a partial clone with this, and libgit2 refuses a mark that it was not told of.
        pygit2.option(Option.SET_EXTENSIONS, ["partialclone"], 1)
        self.problems: dict[str, str] = {}  # Why a repository could not be opened, by its path.
        self._opened: dict[str, pygit2.Repository] = {}
        self._by_folder: dict[str, pygit2.Repository | None] = {}

    def named(self, folder: str | os.PathLike[str]) -> pygit2.Repository:
        """One that the user gave."""
        path = os.path.abspath(os.path.expanduser(folder))
        if not os.path.isdir(path):
            raise CcetlError(f"{path} is not a folder. Name a clone of a git repository, bare or not.")
        if clone := self._holding(path):
            return clone
        reason = next(reversed(self.problems.values()), "it is no git repository")
        raise CcetlError(f"{path} cannot be read: {reason}.")

    def at(self, logged: str | None) -> pygit2.Repository | None:
        """The repository of a logged folder. A worktree that is gone leads to the folder that it was made from."""
        if not logged or "\0" in logged or _ON_ANOTHER_MACHINE.match(logged):
            return None
        if logged not in self._by_folder:
            path = os.path.expanduser(logged) if logged.startswith("~/") else logged
            folders = (it for it in (path, _WORKTREE.sub("", path)) if os.path.isabs(it) and os.path.isdir(it))
            self._by_folder[logged] = next(filter(None, map(self._holding, folders)), None)
        return self._by_folder[logged]

    def _holding(self, folder: str) -> pygit2.Repository | None:
        try:
            found = pygit2.discover_repository(folder)
            if found is None:
                return None
            shared = Path(found, "commondir")  # A worktree's own git folder points to that of its repository.
            path = os.path.realpath(Path(found, shared.read_text("utf-8").strip()) if shared.is_file() else found)
            if path not in self._opened:
                self._opened[path] = pygit2.Repository(path)
            return self._opened[path]
        except (pygit2.GitError, OSError, ValueError) as error:
            self.problems[folder] = str(error).rstrip(".")
            return None


def folder_of(clone: pygit2.Repository) -> str:
    return os.path.normpath(clone.workdir or clone.path)
