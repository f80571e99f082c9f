"""What became of one repository's logged commits and edits, according to its clones."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import dropwhile
from typing import NamedTuple

from pygit2 import Oid

from ccetl.answers.shipped import tracing
from ccetl.answers.shipped.by_hand import Candidates
from ccetl.answers.shipped.history import Commit, History
from ccetl.answers.shipped.logged import Edit, LoggedCommit
from ccetl.answers.shipped.tracing import Content

STATUSES = ("merged", "on_branch", "not_found", "unchecked")  # The best first.


class Fate(NamedTuple):
    """A commit as a clone has it now."""

    history: History
    commit: Commit

    @property
    def status(self) -> str:
        if self.commit.id in self.history.landings:
            return "merged"
        return "on_branch" if self.commit.id in self.history.commits else "not_found"

    @property
    def merged_by(self) -> Commit | None:
        landing = self.history.landings.get(self.commit.id)
        return landing.named_by if landing else None


class HandCommit(NamedTuple):
    session_id: str
    made_at: int  # In Unix seconds.
    fate: Fate


@dataclass
class Search:
    """Looks for a repository's work in one clone. It has two steps, so that the logs are read once for all clones."""

    history: History
    commits: list[LoggedCommit]
    edits: list[Edit]
    fates: dict[str, Fate] = field(default_factory=dict)  # By commit_id.
    _own: dict[str, set[Oid]] = field(default_factory=lambda: defaultdict(set))  # The commits of each session.

    def follow_commits(self, on_step: Callable[[], None]) -> list[Edit]:
        """Returns the edits whose lines are needed for the second step."""
        for logged in self.commits:
            if made := tracing.as_made(self.history, logged):
                self._add(logged, made, tracing.as_it_is_now(self.history, made, logged.pull_request_number))
            on_step()
        self._candidates = Candidates(self.history)
        lost = {logged.commit_id for logged in self.commits} - self.fates.keys()
        return [
            it for it in self.edits if it.commit_id in lost or any(self._candidates.of(it, self._own[it.session_id]))
        ]

    def follow_edits(self) -> Iterator[HandCommit]:
        edits_before: dict[str | None, list[Edit]] = defaultdict(list)
        for edit in self.edits:
            edits_before[edit.commit_id].append(edit)
        lost: dict[str, list[tuple[LoggedCommit, Content]]] = defaultdict(list)  # Since each session's last find.
        for logged in self.commits:
            fate = self.fates.get(logged.commit_id)
            if fate is None:
                content = tracing.content_of_edits(self.history, edits_before[logged.commit_id], logged.folder)
                if not self._is_squashed(logged, content):
                    lost[logged.session_id].append((logged, content))
            elif fate.status == "not_found":
                lost[logged.session_id].append((logged, tracing.content_of(self.history, fate.commit)))
            else:
                self._fold_into(fate.commit, lost.pop(logged.session_id, []))
        holders = {
            (edit.session_id, holder.id): holder
            for edit in self.edits
            if edit.lines and (holder := self._candidates.holder_of(edit, self._own[edit.session_id]))
        }
        for (session_id, _), made in holders.items():
            yield HandCommit(session_id, made.authored_at, Fate(self.history, tracing.as_it_is_now(self.history, made)))

    def _is_squashed(self, logged: LoggedCommit, content: Content) -> bool:
        at, number = logged.ts and logged.ts.timestamp(), logged.pull_request_number
        if squash := at and tracing.squash_of(self.history, logged.subject, at, content, number):
            self._add(logged, squash, squash)
        return bool(squash)

    def _fold_into(self, commit: Commit, lost: list[tuple[LoggedCommit, Content]]) -> None:
        """A session can replace its last commits by one, as with `git reset --soft`. That takes all from some point."""
        for logged, _ in dropwhile(lambda it: not tracing.holds(self.history, commit, it[1]), lost):
            self._add(logged, commit, commit)

    def _add(self, logged: LoggedCommit, made: Commit, now: Commit) -> None:
        self.fates[logged.commit_id] = Fate(self.history, now)
        copies = self.history.authored_between(made.authored_at, made.authored_at)
        self._own[logged.session_id] |= {made.id, now.id, *(it.id for it in copies if it.title == made.title)}


def best_of(fates: Iterable[Fate | None]) -> Fate | None:
    """One clone can be behind another."""
    return min(filter(None, fates), key=lambda fate: STATUSES.index(fate.status), default=None)
