"""Follows a commit through a rebase, a cherry-pick or a squash, to the commit that git has for it now."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice

from ccetl.answers.shipped.history import Commit, History
from ccetl.answers.shipped.logged import Edit, LoggedCommit

DAY = 86_400
_CLOCK_SLACK = 120  # In seconds. A command can run on another machine, or in a container, with a clock of its own.
_LONGEST_AMEND, _LONGEST_REVIEW = 7 * DAY, 90 * DAY
_MOST_CHANGES_TRIED = 30
_TELLING_SUBJECT_CHARS = 20  # A shorter subject, such as "Fix lint", can be anybody's.

Content = Mapping[str, frozenset[str]]  # The telling lines of a change, by the file's path in the repository.


def as_made(history: History, logged: LoggedCommit) -> Commit | None:
    """By its hash, or else by its subject and its time. A rewritten copy has both of those too."""
    hashed = history.with_hash(logged.sha) if logged.sha else None
    if logged.ts is None:
        return hashed
    called, ended = logged.ts.timestamp(), (logged.ended_at or logged.ts).timestamp()
    start, end = called - _CLOCK_SLACK, ended + _CLOCK_SLACK

    def is_in_time(commit: Commit) -> bool:
        # An amend keeps the first commit's author time.
        earliest = start - _LONGEST_AMEND if logged.action == "amended" else start
        return earliest <= commit.authored_at <= end or start <= commit.committed_at <= end

    # Seven digits can fit another commit by chance.
    if hashed and (not logged.subject or hashed.subject.startswith(logged.subject) or is_in_time(hashed)):
        return hashed
    if not logged.subject:
        during = list(history.authored_between(int(called), ended))
        return during[0] if len({commit.subject for commit in during}) == 1 else None
    namesakes = filter(is_in_time, history.by_subject.get(logged.subject, []))
    return min(namesakes, key=lambda it: max(int(called) - it.authored_at, it.authored_at - ended, 0), default=None)


def as_it_is_now(history: History, made: Commit, pull_request: int | None = None) -> Commit:
    """Its copy on the default branch, else the squash that holds it, else itself or its copy on another branch."""
    if made.id in history.landings:
        return made
    content = content_of(history, made)
    copies = [
        commit
        for commit in history.authored_between(made.authored_at, made.authored_at)
        if commit.id != made.id and _is_copy(history, commit, made, content)
    ]
    if merged := next((commit for commit in copies if commit.id in history.landings), None):
        return merged
    squash = squash_of(history, made.subject, made.authored_at, content, pull_request)
    return squash or (made if made.id in history.commits or not copies else copies[-1])


def squash_of(history: History, subject: str | None, at: float, content: Content, number: int | None) -> Commit | None:
    """A later commit on the default branch that names the commit or its pull request, or that adds its lines."""

    def later(commits: Iterable[Commit]) -> list[Commit]:
        return [commit for commit in commits if at - _CLOCK_SLACK <= commit.committed_at <= at + _LONGEST_REVIEW]

    naming, closing = (later(history.squashes_by_line.get(key or "", ())) for key in (subject, number))
    # A pull request's later commits can have changed all the lines of an early one.
    listing = [commit for commit in naming if commit in closing or len(subject or "") >= _TELLING_SUBJECT_CHARS]
    holding = (commit for commit in (*closing, *naming) if holds(history, commit, content))
    if found := next(holding, None):
        return found
    is_checkable = any(content.values())
    if found := next((commit for commit in listing if commit.title != subject or not is_checkable), None):
        return found
    if not is_checkable:
        return next(iter(closing), None)
    path = max(content, key=lambda path: len(content[path]))
    changers = islice(_merged_changes_to(history, path, at), _MOST_CHANGES_TRIED)
    with suppress(KeyError):
        return next((commit for commit in changers if holds(history, commit, content)), None)
    return None


def content_of_edits(history: History, edits: Sequence[Edit], folder: str | None) -> Content:
    """For a commit that git no longer has: its edits inside the folder that the repository then was in.

    Where no path shows that, it is taken to be `folder`, in which the commit was made.
    """
    paths = [edit.path.replace("\\", "/") for edit in edits]
    roots = Counter(filter(None, (_root_of(history, path) for path in dict.fromkeys(paths))))
    root = max(roots, key=roots.__getitem__, default=folder and folder.replace("\\", "/").rstrip("/") + "/")
    content: dict[str, frozenset[str]] = defaultdict(frozenset)
    for path, edit in zip(paths, edits, strict=True):
        if root and path.startswith(root):
            content[path.removeprefix(root)] |= edit.lines
    return dict(content)


def _root_of(history: History, path: str) -> str | None:
    """What comes before the longest end of a logged path that the default branch has."""
    for slash in re.finditer("/", path):
        if any(history.changes.blob_at(line[-1].tree, path[slash.end() :]) for line in history.lines):
            return path[: slash.end()]
    return None


def content_of(history: History, commit: Commit) -> Content:
    with suppress(KeyError):
        return {path: change.lines for path, change in history.changes_in(commit).items()}
    return {}


def _is_copy(history: History, commit: Commit, made: Commit, content: Content) -> bool:
    """Both have one author time. A script can make several commits in a second, so that is not enough."""
    if commit.title == made.title:
        return True
    return commit.parents != [made.id] and holds(history, commit, content)


def holds(history: History, commit: Commit, content: Content) -> bool:
    """Whether a commit makes at least half of a change."""
    shared = 0
    with suppress(KeyError):
        files = history.changes.files_between(history.parent_tree(commit), commit.tree)
        for path in files.keys() & content.keys():
            shared += len(history.changes.of_file(*files[path]).lines & content[path])
    return shared > 0 and 2 * shared >= sum(map(len, content.values()))


def _merged_changes_to(history: History, path: str, at: float) -> Iterator[Commit]:
    """The commits of the default branch that changed a file after some time, oldest first.

    A stretch that ends with the file as it began is passed over, so most commits are never looked at.
    """
    for line in history.lines:
        first, last = (bisect_left(line, time, key=lambda it: it.committed_at) for time in (at, at + _LONGEST_REVIEW))
        stretches = [(first, last - 1)] if first < last else []
        while stretches:
            first, last = stretches.pop()
            before = history.parent_tree(line[first]) if line[first].parents else None
            if (before and history.changes.blob_at(before, path)) == history.changes.blob_at(line[last].tree, path):
                continue
            middle = (first + last) // 2
            if first < last:
                stretches += [(middle + 1, last), (first, middle)]
            elif len(line[first].parents) < 2:
                yield line[first]
            else:
                yield from _brought_in_by(history, line[first], path)


def _brought_in_by(history: History, merge: Commit, path: str) -> Iterator[Commit]:
    """The commits of a merged branch that changed a file."""
    commit = history.commits.get(merge.parents[1])
    while commit and history.landings[commit.id].commit is merge and commit.parents:
        if len(commit.parents) == 1 and path in history.changes.files_between(history.parent_tree(commit), commit.tree):
            yield commit
        commit = history.commits.get(commit.parents[0])
