"""Finds a clone for each repository of the logs, and looks for the logged work in it."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import pygit2

from ccetl.answers.shipped.clones import Clones, folder_of
from ccetl.answers.shipped.fates import Fate, HandCommit, Search, best_of
from ccetl.answers.shipped.history import History
from ccetl.answers.shipped.logged import Edit, LoggedCommit, query, read_lines
from ccetl.answers.shipped.tracing import DAY
from ccetl.model.query.database import Database

Progress = Callable[[int, int], None]  # It gets the steps done, and the steps in all.


@dataclass
class Findings:
    fates: dict[str, Fate] = field(default_factory=dict)  # By commit_id.
    by_hand: list[HandCommit] = field(default_factory=list)
    clones: dict[str | None, list[History]] = field(default_factory=lambda: defaultdict(list))  # By repository.
    problems: dict[str, str] = field(default_factory=dict)  # By folder.


def read_git(
    database: Database,
    sessions: list[dict[str, Any]],
    commits: list[LoggedCommit],
    given: Iterable[str | os.PathLike[str]],
    on_progress: Progress,
) -> Findings:
    clones = Clones()
    named = {clone.path: clone for clone in map(clones.named, given)}
    nearby = _clones_by_repository(database, clones, sessions, commits)
    findings = Findings(problems=clones.problems)
    searched = [session for session in sessions if named or nearby[session["repository"]]]
    if not searched:
        return findings
    ids = {"session_ids": [session["session_id"] for session in searched]}
    edits = [Edit(**row) for row in database.rows(query("edits"), ids)]
    starts = [session["started_at"].timestamp() for session in searched if session["started_at"]]
    since = min(starts) - DAY if len(starts) == len(searched) else 0
    histories = _histories([*named.values(), *(it for own in nearby.values() for it in own.values())], since, findings)

    searches = []
    for repository, own in nearby.items():
        own_commits = [commit for commit in commits if commit.repository == repository]
        own_edits = [edit for edit in edits if edit.repository == repository]
        paths = (named | own).keys() & histories.keys()
        searches += [(repository, Search(histories[path], own_commits, own_edits)) for path in sorted(paths)]
    done, total = count(1), sum(len(search.commits) for _, search in searches)
    wanted = {edit for _, search in searches for edit in search.follow_commits(lambda: on_progress(next(done), total))}
    read_lines(database, wanted)

    for repository, search in searches:
        by_hand, clone = list(search.follow_edits()), search.history.clone
        # A clone that the user named is tried for every repository, and belongs to those whose work it holds.
        if by_hand or search.fates or clone.path in nearby[repository] or len(nearby) == 1:
            findings.clones[repository].append(search.history)
        findings.by_hand += by_hand
        for commit_id, fate in search.fates.items():
            findings.fates[commit_id] = best_of([findings.fates.get(commit_id), fate]) or fate
    return findings


def _clones_by_repository(
    database: Database, clones: Clones, sessions: list[dict[str, Any]], commits: list[LoggedCommit]
) -> dict[str | None, dict[str, pygit2.Repository]]:
    """Any folder that a repository was ever worked on in may still hold a clone of it."""
    found: dict[str | None, dict[str, pygit2.Repository]] = {session["repository"]: {} for session in sessions}
    folders = database.execute("select distinct repository, project from sessions order by all").fetchall()
    for repository, folder in (*folders, *((commit.repository, commit.folder) for commit in commits)):
        if repository in found and (clone := clones.at(folder)):
            found[repository][clone.path] = clone
    return found


def _histories(clones: Iterable[pygit2.Repository], since: float, findings: Findings) -> dict[str, History]:
    histories = {}
    for path, clone in {clone.path: clone for clone in clones}.items():
        try:
            histories[path] = History(clone, since)
        except (pygit2.GitError, OSError) as error:
            findings.problems[folder_of(clone)] = str(error).rstrip(".")
    return histories
