"""How many of the lines that a commit added are still on the default branch."""

from bisect import bisect_left

from pygit2 import Oid

from ccetl.answers.shipped.history import Commit, History, Landing


def lines_of(history: History, commit: Commit) -> tuple[int | None, int | None]:
    """The lines added, and those kept. Both are None where a partial clone lacks the files.

    Each file as the commit left it is compared with that file today. `git blame` gives nearly the same, but has to
    look at every commit in between.
    """
    if len(commit.parents) > 1:  # Its lines are those of the commits that it merges.
        return 0, 0
    try:
        changes = {path: change for path, change in history.changes_in(commit).items() if change.added}
        added, kept = sum(len(change.added) for change in changes.values()), 0
        if landing := history.landings.get(commit.id):
            for path, change in changes.items():
                kept += history.changes.lines_kept(change, _blob_today(history, commit, landing, path))
    except KeyError:
        return None, None
    return added, kept


def _blob_today(history: History, commit: Commit, landing: Landing, path: str) -> Oid | None:
    """A file that is gone is followed through the commits that moved it."""
    changes, line, first, last_seen = history.changes, landing.line, landing.place, commit.tree
    while not (blob := changes.blob_at(line[-1].tree, path)):
        if changes.blob_at(line[first].tree, path):
            gone = bisect_left(line, True, first, key=lambda later: not changes.blob_at(later.tree, path))
            first, last_seen = gone, line[gone - 1].tree
        old = changes.blob_at(last_seen, path)
        moved = old and changes.new_path_of(old, path, changes.files_between(last_seen, line[first].tree))
        if not moved:
            return None
        path = moved
    return blob
