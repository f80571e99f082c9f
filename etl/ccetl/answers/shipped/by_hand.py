"""Finds the commits that hold a session's edits although it did not make them, as when the person commits by hand."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from pygit2 import Oid

from ccetl.answers.shipped.history import Commit, History
from ccetl.answers.shipped.logged import Edit
from ccetl.answers.shipped.tracing import DAY

SOON, _HOUR = DAY, 3600

Change = tuple[Commit, str]  # A commit, and the path of a file that it changed.


class Candidates:
    """The commits that changed the file of an edit soon after it."""

    def __init__(self, history: History) -> None:
        self._history = history
        # Most edits are soon in a commit of their own session, so the hours after that are never looked at.
        self._hours: dict[int, dict[str, list[Change]]] = {}

    def of(self, edit: Edit, own: Collection[Oid]) -> Iterator[Change]:
        """Up to the first of its session's `own` commits that changed the file."""
        name = edit.path.replace("\\", "/").rpartition("/")[2]
        for hour in range(int(edit.at) // _HOUR, int(edit.at + SOON) // _HOUR + 1):
            for commit, path in self._changes_in(hour).get(name, ()):
                if int(edit.at) <= commit.authored_at <= edit.at + SOON and edit.is_of(path):
                    if commit.id in own:
                        return
                    yield commit, path

    def holder_of(self, edit: Edit, own: Collection[Oid]) -> Commit | None:
        """The first that makes half of the edit, or half of whose change to that file is from the edit."""
        history = self._history
        for commit, path in self.of(edit, own):
            with suppress(KeyError):
                blobs = history.changes.files_between(history.parent_tree(commit), commit.tree)[path]
                lines = history.changes.of_file(*blobs).lines
                shared = len(lines & edit.lines)
                if shared and 2 * shared >= min(len(lines), len(edit.lines)):
                    return commit
        return None

    def _changes_in(self, hour: int) -> dict[str, list[Change]]:
        """By the file's name."""
        if hour not in self._hours:
            by_name = self._hours[hour] = {}
            for commit in self._history.authored_between(hour * _HOUR, (hour + 1) * _HOUR - 1):
                for path in self._paths_in(commit):
                    by_name.setdefault(path.rpartition("/")[2], []).append((commit, path))
        return self._hours[hour]

    def _paths_in(self, commit: Commit) -> Iterable[str]:
        if len(commit.parents) < 2:
            with suppress(KeyError):
                return self._history.changes.files_between(self._history.parent_tree(commit), commit.tree)
        return ()
