"""Builds git repositories commit by commit, with any authors' times and any parents."""

from datetime import datetime

import pygit2
from pygit2.enums import FileMode


def numbered(word, count, first=0):
    return "".join(f"{word} number {number}\n" for number in range(first, first + count))


def time_of(record):
    return int(datetime.fromisoformat(record["timestamp"]).timestamp())


class Clone:
    def __init__(self, folder, *, bare=False):
        self.folder = folder
        self.git = pygit2.init_repository(str(folder), bare=bare, initial_head="main")

    def commit(self, branch, message, at, files=None, *, after=None, merging=None, authored_at=None):
        """A file's text of None deletes it. With no branch, no reference holds the commit. Returns its hash."""
        tip = self.git.references.get(f"refs/heads/{branch}")
        parents = [str(parent) for parent in (after or (tip and tip.target), merging) if parent]
        index = pygit2.Index()
        if parents:
            index.read_tree(self.git[parents[0]].tree)
        for path, text in (files or {}).items():
            if text is None:
                index.remove(path)
            else:
                index.add(pygit2.IndexEntry(path, self.git.create_blob(text.encode()), FileMode.BLOB))
        author, committer = (pygit2.Signature("Ada", "ada@example.com", time, 0) for time in (authored_at or at, at))
        made = self.git.create_commit(None, author, committer, message, index.write_tree(self.git), parents)
        if branch:
            self.git.references.create(f"refs/heads/{branch}", made, force=True)
        return str(made)
