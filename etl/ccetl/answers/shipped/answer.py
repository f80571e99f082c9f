"""Puts the cost of a period's calls beside the commits that they led to."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from ccetl.answers.insight.periods import Period
from ccetl.answers.insight.survey import Row, calendar_of, remarks_on, remarks_on_aliases, totals_in
from ccetl.answers.shipped.clones import folder_of
from ccetl.answers.shipped.fates import STATUSES, Fate, HandCommit, best_of
from ccetl.answers.shipped.logged import LoggedCommit, query
from ccetl.answers.shipped.reading import Findings, Progress, read_git
from ccetl.answers.shipped.survival import lines_of
from ccetl.base.wording import counted, first_few
from ccetl.model.query.database import Database, Opener
from ccetl.model.query.filters import Filters


@dataclass
class Shipped:
    """What `ccetl shipped --format json` prints. The five amounts add up to the cost in `totals`."""

    period: Period
    totals: Row
    merged_usd: float
    on_branch_usd: float
    not_found_usd: float
    unchecked_usd: float
    no_commit_usd: float
    commits: list[Row]
    pull_requests: list[Row]
    clones: list[Row]
    remarks: list[str]


@dataclass
class _Work:
    """The calls of one session that count for one commit."""

    session_id: str
    repository: str | None
    calls: int = 0
    cost_usd: float | None = 0
    logged: LoggedCommit | None = None
    fate: Fate | None = None


def shipped(
    opened: Opener,
    filters: Filters,
    git: Iterable[str | os.PathLike[str]] = (),
    on_progress: Progress = lambda done, total: None,
    *,
    is_shared: bool = False,
) -> Shipped:
    calendar = calendar_of(opened, filters)
    # A commit can come after the end of the period whose calls led to it, so commits and edits are read for all time.
    with opened(filters) as in_period, opened(Period().within(filters)) as all_time:
        totals = totals_in(in_period)
        sessions = in_period.rows(query("sessions"))
        ids = {"session_ids": [session["session_id"] for session in sessions]}
        commits = [LoggedCommit(**row) for row in all_time.rows(query("commits"), ids)]
        findings = read_git(all_time, sessions, commits, git, on_progress)
        works, no_commit_usd = _works(in_period, sessions, commits, findings)
        aliases = remarks_on_aliases(in_period)
        rows = _commit_rows(works, findings, on_progress)
        if is_shared:
            from ccetl.answers.shipped.sharing import hide_secrets_in

            hide_secrets_in(rows, all_time)
    spent = {
        f"{status}_usd": _sum(row["cost_usd"] for row in rows if row["status"] == status) or 0 for status in STATUSES
    }
    clones = [
        {"repository": repository, "folder": folder_of(history.clone), "default_branch": history.default_branch}
        for repository, histories in findings.clones.items()
        for history in histories
    ]
    remarks = [
        *_remarks_on_git(sessions, rows, findings),
        *aliases,
        *remarks_on(totals, []),
        *calendar.remarks(calendar.asked),
    ]
    return Shipped(
        calendar.asked,
        totals,
        **spent,
        no_commit_usd=no_commit_usd,
        commits=rows,
        pull_requests=_pull_requests(rows),
        clones=clones,
        remarks=remarks,
    )


def _works(
    database: Database, sessions: list[Row], commits: list[LoggedCommit], findings: Findings
) -> tuple[list[_Work], float]:
    """Each call counts for the next commit of its session, whoever made that. Also returns what the others cost."""
    repositories = {session["session_id"]: session["repository"] for session in sessions}
    logged, by_hand = {commit.commit_id: commit for commit in commits}, _each_once(findings.by_hand)
    marks = {
        "session_ids": [it.session_id for it in by_hand],
        "times": [it.made_at for it in by_hand],
        "next_commit_ids": _next_logged(by_hand, commits),
    }
    works, no_commit_usd = [], 0.0
    for session_id, commit_id, number, calls, cost_usd in database.execute(query("costs"), marks).fetchall():
        work = _Work(session_id, repositories.get(session_id), calls, cost_usd)
        if number is not None:
            work.fate = by_hand[number].fate
        elif commit_id in logged:
            work.logged, work.fate = logged[commit_id], findings.fates.get(commit_id)
        else:
            no_commit_usd += cost_usd or 0
            continue
        works.append(work)
    return works, round(no_commit_usd, 9)


def _each_once(by_hand: list[HandCommit]) -> list[HandCommit]:
    """Several clones can hold one commit. The one that has got furthest with it is believed."""
    worst_first = sorted(by_hand, key=lambda it: -STATUSES.index(it.fate.status))
    return list({(it.session_id, it.made_at, it.fate.commit.title): it for it in worst_first}.values())


def _next_logged(by_hand: list[HandCommit], commits: list[LoggedCommit]) -> list[str | None]:
    """For each commit made by hand, the next one that its session made itself. `commits` are in order."""
    of_session = defaultdict(list)
    for commit in commits:
        of_session[commit.session_id].append(commit)
    return [
        next((own.commit_id for own in of_session[it.session_id] if own.ts and own.ts.timestamp() > it.made_at), None)
        for it in by_hand
    ]


def _commit_rows(works: list[_Work], findings: Findings, on_progress: Progress) -> list[Row]:
    """The costliest first. Several logged commits are one row if git has squashed them into one."""
    by_commit: dict[object, list[_Work]] = defaultdict(list)
    for work in works:
        by_commit[work.fate.commit.id if work.fate else work.logged].append(work)
    rows = []
    for done, same in enumerate(by_commit.values(), 1):
        rows.append(_commit_row(same, findings))
        on_progress(done, len(by_commit))
    return sorted(rows, key=lambda row: (-(row["cost_usd"] or 0), row["subject"] or ""))


def _commit_row(works: list[_Work], findings: Findings) -> Row:
    main = max(works, key=lambda work: (work.logged is not None, work.cost_usd or 0))
    fate = best_of(work.fate for work in works)
    logged = list(dict.fromkeys(work.logged for work in works if work.logged))
    status = fate.status if fate else "not_found" if findings.clones.get(main.repository) else "unchecked"
    added, kept = lines_of(*fate) if fate else (None, None)
    linked = next(filter(None, (commit.pull_request_number for commit in logged)), None)
    # A number that the agent itself put at the end of a subject is more likely an issue's.
    merge = fate and fate.merged_by
    number = merge.pull_request if merge and all(commit.subject != merge.subject for commit in logged) else None
    return {
        "sha": str(fate.commit.id) if fate else logged[0].sha,
        "subject": fate.commit.subject if fate else logged[0].subject,
        "ts": datetime.fromtimestamp(fate.commit.authored_at, UTC) if fate else logged[0].ts,
        "repository": main.repository,
        "status": status,
        "is_merged": None if status == "unchecked" else status == "merged",
        "pull_request": number or linked,
        "calls": sum(work.calls for work in works),
        "cost_usd": _sum(work.cost_usd for work in works if work.calls) if any(work.calls for work in works) else 0,
        "lines_added": added,
        "lines_kept": kept,
        "is_by_hand": not logged,
        "branch": main.logged and main.logged.branch,
        "session_ids": sorted({work.session_id for work in works}),
        "commit_ids": sorted(commit.commit_id for commit in logged),
    }


def _pull_requests(commits: list[Row]) -> list[Row]:
    groups = defaultdict(list)
    for commit in commits:
        if commit["pull_request"]:
            groups[commit["repository"], commit["pull_request"]].append(commit)
    rows = [
        {
            "repository": repository,
            "pull_request": number,
            "subject": own[0]["subject"] and own[0]["subject"].removesuffix(f" (#{number})"),
            "is_merged": max((it["is_merged"] for it in own if it["is_merged"] is not None), default=None),
            "commits": len(own),
            **{name: _sum(it[name] for it in own) for name in ("cost_usd", "lines_added", "lines_kept")},
        }
        for (repository, number), own in groups.items()
    ]
    return sorted(rows, key=lambda row: (-(row["cost_usd"] or 0), row["pull_request"]))


def _remarks_on_git(sessions: Sequence[Row], commits: Sequence[Row], findings: Findings) -> list[str]:
    remarks = [f"The git repository at {folder} cannot be read: {why}." for folder, why in findings.problems.items()]
    if unread := sorted(
        {it["repository"] or "unknown" for it in sessions if not findings.clones.get(it["repository"])}
    ):
        remarks.append(
            f"No git repository was found for {first_few(unread, 3)}, so this is only what the logs show. "
            "Name a clone with --git DIR."
        )
    clones = [history.clone for histories in findings.clones.values() for history in histories]
    if shallow := sorted({folder_of(clone) for clone in clones if clone.is_shallow}):
        remarks.append(f"Older commits cannot be found in a shallow clone: {first_few(shallow, 3)}.")
    if uncounted := sum(row["status"] == "merged" and row["lines_added"] is None for row in commits):
        remarks.append(f"No lines are counted for {counted(uncounted, 'merged commit')}, whose files the clone lacks.")
    return remarks


def _sum(values: Iterable[float | None]) -> float | None:
    """None if none is known, as in SQL."""
    known = [value for value in values if value is not None]
    return round(sum(known), 9) if known else None
