"""What a shell call's output shows of commits, as the details of `commit`, `git` and `git_log` notes."""

import re
from collections.abc import Iterator
from itertools import islice

from ccetl.formats.fields import Record
from ccetl.formats.git.commands import LONGEST_SUBJECT

_MOST_LINES = 50
_TERMINAL_CODE = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")
# What git prints for a commit that it made. In other languages, the words between the brackets differ.
_SUMMARY = re.compile(
    r"\[(?P<branch>[^\[\]\n]{1,300}?)(?: \([^)\n]{1,40}\))? (?P<sha>[0-9a-f]{7,64})\] (?P<subject>.*)"
    r"(?P<counts>(?:\n (?:Author|Date|Committer): .*){0,3}\n \d+ files? changed)?",
    re.MULTILINE,
)
# The start of an entry of plain `git log`, or a line of `git log --oneline`, `git branch -v` and their like.
_LISTED = re.compile(
    r"^(?:commit (?P<long_sha>[0-9a-f]{7,64})\b.*\n(?:\w+: .*\n){1,6}\n {4}(?P<long_subject>.*)"
    r"|(?:[ *|/\\]{0,40}+|HEAD is now at |[*+ ] \S++ ++)(?P<sha>[0-9a-f]{7,64})[ \t|:]++(?P<rest>\S.*))",
    re.MULTILINE,
)
_HASH_AT_END = re.compile(r"\b([0-9a-f]{7,64})(?: \([^)]*\))?$")
_BARE_HASH = re.compile(r"^([0-9a-f]{7,64})$", re.MULTILINE)
_PUSHED = re.compile(r"^ {1,3}(?:\+ )?[0-9a-f]{7,64}\.\.\.?([0-9a-f]{7,64}) +\S+ +-> (?!origin/)", re.MULTILINE)
_SUMMARY_END = re.compile(
    r"^ (?:\d+ files? changed|(?:create|delete) mode |mode change |rename |rewrite )", re.MULTILINE
)
_NOTHING_STAGED = re.compile(r"nothing to commit|no changes added to commit|nothing added to commit")
_NOT_COMMITTED = re.compile(
    r"Aborting commit|Please tell me who you are|error: pathspec|gpg failed to sign|\.\.\.Failed\n- hook id"
    r"|paths are ignored by|(?:pre-commit|commit-msg) (?:script|hook|validation) (?:failed|exited)"
    r"|fatal: (?:not a git repository|pathspec|Unable to create|could not read log file)|you have unmerged files"
    r"|failed to write commit",
    re.IGNORECASE,
)
_NOT_PUSHED = re.compile(r"failed to push|\[(?:remote )?rejected\]|^fatal: |Everything up-to-date", re.MULTILINE)
_PUSH_BEGAN = re.compile(r"failed to push|^To \S+$|no upstream branch|Could not read from remote", re.MULTILINE)
_STILL_RUNNING = re.compile(r"running in background with ID|moved to the background|Process running with session ID")
_CUT_SHORT = re.compile(r"<persisted-output>|truncated")

Note = tuple[str, Record]  # Its kind and its detail.


def git_notes(plan: Record | None, outcome: str, output: str, noted: Record | None = None) -> Iterator[Note]:
    """`noted` is the client's own account of a commit, if it gives one."""
    text = _TERMINAL_CODE.sub("", output).replace("\r\n", "\n").replace("\r", "\n")
    subjects = dict.fromkeys(command["subject"] for command in plan["commits"] if command["subject"]) if plan else {}
    # A hook or a filter can leave text before a summary. So can a diff that quotes one, so there it needs more proof.
    summaries = [
        summary
        for summary in islice(_SUMMARY.finditer(text), _MOST_LINES)
        if text[summary.start() - 1 : summary.start()] in ("", "\n")
        or summary["counts"]
        or _shortened(summary["subject"]) in subjects
    ]
    lines = [{"sha": summary["sha"], "text": _shortened(summary["subject"])} for summary in summaries]
    lines += islice(_listed_in(text), _MOST_LINES)
    lines += (line for subject in subjects for line in _labelled_in(text, subject) if line not in lines)
    if lines:
        yield "git_log", {"lines": lines}
    commits = _commits(plan, outcome, text, summaries, lines) if plan and outcome != "denied" else []
    if noted and not any(commit["sha"] for commit in commits):
        commits = [*commits[:-1], (commits[-1] if commits else {}) | noted | {"is_certain": True}]
    yield from (("commit", commit) for commit in commits)
    if plan and outcome == "ok" and not _NOT_PUSHED.search(text) and not _STILL_RUNNING.search(text):
        is_reached = not plan["commits"] or any(commit["is_certain"] for commit in commits) or _PUSH_BEGAN.search(text)
        for branch in dict.fromkeys(plan["pushes"]) if is_reached else ():
            yield "git", {"operation": "push", "branch": None if branch == "HEAD" else branch}


def _listed_in(text: str) -> Iterator[Record]:
    """Each hash with the text beside it, which ends with the commit's subject if it shows that at all."""
    for listed in _LISTED.finditer(text):
        beside = listed["rest"] or listed["long_subject"]
        yield {"sha": listed["sha"] or listed["long_sha"], "text": beside[: 2 * LONGEST_SUBJECT].strip()}


def _labelled_in(text: str, subject: str) -> Iterator[Record]:
    """A hash before that subject anywhere in a line, as after `echo "now at $(git log --oneline -1)"`."""
    for before in f"{text}\n".split(f" {subject}\n", _MOST_LINES)[:-1]:
        if found := _HASH_AT_END.search(before[-400:].rpartition("\n")[2]):
            yield {"sha": found[1], "text": subject}


def _commits(
    plan: Record, outcome: str, text: str, summaries: list[re.Match[str]], lines: list[Record]
) -> list[Record]:
    asked: list[Record] = plan["commits"]
    unclaimed = [summary for summary in summaries if asked or (plan["may_commit_in_code"] and summary["counts"])]
    is_running, commits = _STILL_RUNNING.search(text), []
    for before, command in zip([{}, *asked], asked, strict=False):
        is_retry = before.get("has_fallback") and before["subject"] == command["subject"]
        if summary := _summary_of(command, asked, unclaimed):
            unclaimed.remove(summary)
            commits.append(_as_printed(command, summary))
        elif command["action"] not in ("committed", "amended") or is_retry:
            continue
        elif is_running or _may_go_unprinted(command, text):
            is_listed = command["subject"] and any(line["text"].endswith(command["subject"]) for line in lines)
            has_gone_on = outcome == "ok" or (plan["pushes"] and _PUSH_BEGAN.search(text))
            is_certain = bool(has_gone_on and not is_running and (is_listed or not _complains(plan, text)))
            commits.append(_as_asked(command) | {"is_certain": is_certain})
        elif outcome == "ok" and not _complains(plan, text):
            # Something else, such as a pipe around a group, may have hidden the summary. A later listing can tell.
            commits.append(_as_asked(command) | {"is_certain": False})
    # One command can make many, in a loop or by picking a range.
    commits += [_as_printed(asked[-1] if asked else {}, summary) for summary in unclaimed]
    if commits and commits[-1]["is_certain"] and not commits[-1]["sha"]:
        commits[-1] |= _newest_commit_in(plan, text, lines, commits[-1]["subject"])
    return commits


def _may_go_unprinted(command: Record, text: str) -> bool:
    """Whether the commit can have been made though the output has no summary of it."""
    part = command["prints"]
    return bool(part == "nothing" or _CUT_SHORT.search(text) or (part == "end" and _SUMMARY_END.search(text)))


def _complains(plan: Record, text: str) -> bool:
    """Each `git status` can also say that there is nothing to commit."""
    return bool(len(_NOTHING_STAGED.findall(text)) > plan["statuses"] or _NOT_COMMITTED.search(text))


def _summary_of(command: Record, asked: list[Record], summaries: list[re.Match[str]]) -> re.Match[str] | None:
    """The one with its subject. A hook can reword a subject, so failing that, one that no other command has."""
    same = [summary for summary in summaries if _shortened(summary["subject"]) == command["subject"]]
    subjects = {other["subject"] for other in asked}
    spare = [summary for summary in summaries if _shortened(summary["subject"]) not in subjects]
    may_take_spare = command["prints"] == "all" or len(asked) == 1 or not command["subject"]
    return next(iter(same or (spare if may_take_spare else [])), None)


def _as_asked(command: Record) -> Record:
    facts = {"subject": command.get("subject"), "folder": command.get("folder")}
    return {"action": command.get("action", "committed"), "sha": None, **facts}


def _as_printed(command: Record, summary: re.Match[str]) -> Record:
    branch = None if " " in summary["branch"] else summary["branch"]  # Otherwise it says "detached HEAD".
    facts = {"sha": summary["sha"], "subject": _shortened(summary["subject"]), "branch": branch}
    return _as_asked(command) | facts | {"is_certain": True}


def _newest_commit_in(plan: Record, text: str, lines: list[Record], subject: str | None) -> Record:
    """The hash of a quiet commit, where the same call goes on to print or push the newest commit."""
    if plan["prints_head"] and not plan["lists_earlier"] and lines and not subject:
        return {"sha": lines[0]["sha"], "subject": _shortened(re.sub(r"^\(HEAD[^)]*\) ", "", lines[0]["text"]))}
    shown = [
        *(_BARE_HASH.findall(text) if plan["prints_head"] else ()),
        *(_PUSHED.findall(text) if plan["pushes"] else ()),
    ]
    return {"sha": shown[-1]} if len({sha[:7] for sha in shown}) == 1 else {}


def _shortened(subject: str) -> str:
    return subject[:LONGEST_SUBJECT].strip()
