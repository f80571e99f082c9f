"""The commits of one clone from some time on, and how each reached the default branch."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import pygit2
from pygit2 import Oid

from ccetl.answers.shipped.changes import Changes, FileChange
from ccetl.formats.git.commands import LONGEST_SUBJECT

_USUAL_DEFAULTS = ("main", "master", "trunk", "develop")
_NO_BRANCHES = ("refs/stash", "refs/notes/", "refs/replace/", "refs/original/")
# How GitHub, Bitbucket, Azure and GitLab name a pull request in the commit that merges it.
_IN_SUBJECT = re.compile(
    r"^[Mm]erge (?:pull request|PR) #(\d{1,9})\b|\((?:pull request )?[#!](\d{1,9})\)$|^Merged PR (\d{1,9}):"
)
_IN_MESSAGE = re.compile(r"^See merge request \S*!(\d{1,9})$", re.MULTILINE)
_NUMBER_AT_END = re.compile(r" \([#!]\d+\)$")
_BULLET = re.compile(r"^[\s*-]*")


class Commit(NamedTuple):
    id: Oid
    tree: Oid
    parents: list[Oid]
    message: str
    subject: str
    authored_at: int  # In Unix seconds. A rebase and a cherry-pick keep this.
    committed_at: int
    is_by_forge: bool  # GitHub made it, as it does when it squashes a pull request.

    @property
    def title(self) -> str:
        """The subject without the number that a forge adds."""
        return _NUMBER_AT_END.sub("", self.subject)

    @property
    def pull_request(self) -> int | None:
        found = _IN_SUBJECT.search(self.subject) or _IN_MESSAGE.search(self.message)
        return int(next(filter(None, found.groups()))) if found else None


class Landing(NamedTuple):
    """The commit of the default branch's own line that brought a commit in: a merge, or the commit itself."""

    line: list[Commit]  # That line, oldest first.
    place: int
    named_by: Commit  # The innermost commit on the way there that names a pull request, or else that one.

    @property
    def commit(self) -> Commit:
        return self.line[self.place]


class History:
    def __init__(self, clone: pygit2.Repository, since: float) -> None:
        self.clone, self.changes = clone, Changes(clone)
        self.commits = self._read_commits(since)  # Those that a branch or a tag holds.
        self.default_branch, tips = self._default_branch()
        # The local default branch and the remote one can each have commits that the other lacks.
        self.landings: dict[Oid, Landing] = {}
        self.lines = [list(self._first_parents(tip))[::-1] for tip in tips]
        for line in self.lines:
            self._add_landings(line)
        self._by_time = sorted(self.commits.values(), key=lambda commit: (commit.authored_at, commit.committed_at))

    def with_hash(self, sha: str) -> Commit | None:
        """Also one that no branch holds any more, until git collects it."""
        with suppress(KeyError, ValueError):
            found = self.clone[sha]
            return _as_commit(found) if isinstance(found, pygit2.Commit) else None
        return None

    def authored_between(self, start: float, end: float) -> Iterator[Commit]:
        """Oldest first."""
        first = bisect_left(self._by_time, start, key=lambda commit: commit.authored_at)
        for place in range(first, len(self._by_time)):
            if self._by_time[place].authored_at > end:
                return
            yield self._by_time[place]

    @cached_property
    def by_subject(self) -> dict[str, list[Commit]]:
        """Under its subject as the logs give it, with and without a forge's number."""
        found = defaultdict(list)
        for commit in self._by_time:
            for subject in {commit.subject, commit.title}:
                found[subject[:LONGEST_SUBJECT].strip()].append(commit)
        return found

    @cached_property
    def squashes_by_line(self) -> dict[str | int, list[Commit]]:
        """The merged commits, under each line of their message and under their pull request's number."""
        found = defaultdict(list)
        for commit in (commit for commit in self._by_time if commit.id in self.landings and len(commit.parents) == 1):
            lines = {_BULLET.sub("", line)[:LONGEST_SUBJECT].strip() for line in commit.message.splitlines()[1:]}
            for key in filter(None, {*lines, commit.title, commit.pull_request}):
                found[key].append(commit)
        return found

    def parent_tree(self, commit: Commit) -> Oid | None:
        """It raises KeyError for the oldest commit of a shallow clone, which only seems to have no parent."""
        if not commit.parents:
            if self.clone.is_shallow:
                raise KeyError(commit.id)
            return None
        parent = self.commits.get(commit.parents[0])
        return parent.tree if parent else self.clone[commit.parents[0]].peel(pygit2.Tree).id

    def changes_in(self, commit: Commit) -> dict[str, FileChange]:
        return self.changes.between(self.parent_tree(commit), commit.tree)

    def _read_commits(self, since: float) -> dict[Oid, Commit]:
        names = [name for name in self.clone.listall_references() if not name.startswith(_NO_BRANCHES)]
        waiting = list(filter(None, map(self._tip_of, ["HEAD", *names])))
        seen, commits = set[Oid](), dict[Oid, Commit]()
        while waiting:
            if (commit_id := waiting.pop()) not in seen:
                seen.add(commit_id)
                found = self.clone.get(commit_id)
                if isinstance(found, pygit2.Commit) and found.commit_time >= since:
                    commits[commit_id] = commit = _as_commit(found)
                    waiting += commit.parents
        return commits

    def _default_branch(self) -> tuple[str | None, list[Oid]]:
        """Its name, and its tips here and at `origin`, the newer first."""
        heads = ["refs/remotes/origin/HEAD", *["HEAD"] * self.clone.is_bare]
        targets = [getattr(self.clone.references.get(head), "target", None) for head in heads]
        named = [re.sub("^refs/(heads|remotes/origin)/", "", it) for it in targets if isinstance(it, str)]
        checked_out = getattr(self.clone.references.get("HEAD"), "target", None)
        last_resort = [checked_out.removeprefix("refs/heads/")] if isinstance(checked_out, str) else []
        for name in (*named, *_USUAL_DEFAULTS, *last_resort):
            places = (f"refs/{place}/{name}" for place in ("heads", "remotes/origin", "remotes/upstream"))
            if tips := set(filter(None, map(self._tip_of, places))):
                recent = [self.commits[tip] for tip in tips if tip in self.commits]
                return name, [tip.id for tip in sorted(recent, key=lambda tip: (-tip.committed_at, str(tip.id)))]
        return None, []

    def _tip_of(self, reference: str) -> Oid | None:
        with suppress(KeyError, ValueError, pygit2.GitError):
            return self.clone.references[reference].peel(pygit2.Commit).id
        return None

    def _add_landings(self, line: list[Commit]) -> None:
        """Oldest first, also within each merged branch, so that a commit belongs to the first merge that took it."""
        for place, arrival in enumerate(line):
            waiting = [] if arrival.id in self.landings else [(arrival, arrival)]
            while waiting:
                commit, named_by = waiting.pop()
                # On a branch, a number at the end of a subject is an issue's, unless a forge wrote it.
                if commit.pull_request and (len(commit.parents) > 1 or commit.is_by_forge):
                    named_by = commit
                self.landings[commit.id] = Landing(line, place, named_by)
                for tip in commit.parents[1:]:
                    waiting += ((merged, named_by) for merged in self._first_parents(tip))

    def _first_parents(self, tip: Oid) -> Iterator[Commit]:
        """Newest first, back to a commit that has landed already."""
        commit = self.commits.get(tip)
        while commit and commit.id not in self.landings:
            yield commit
            commit = self.commits.get(commit.parents[0]) if commit.parents else None


def _as_commit(found: pygit2.Commit) -> Commit:
    message = found.raw_message.decode(errors="replace").strip()
    subject = " ".join(line.strip() for line in re.split(r"\n\s*\n", message, maxsplit=1)[0].splitlines())
    times, is_by_forge = (found.author.time, found.commit_time), found.committer.raw_email == b"noreply@github.com"
    return Commit(found.id, found.tree_id, found.parent_ids, message, subject, *times, is_by_forge)
