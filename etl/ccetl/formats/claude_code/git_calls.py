"""What shell calls did to a repository: by their script and output, and by the client's own `gitOperation`."""

from ccetl.formats.claude_code.line import Line
from ccetl.formats.fields import Record, as_record, as_text, as_whole
from ccetl.formats.file_states import folder_in
from ccetl.formats.git.commands import plan_of
from ccetl.formats.git.output import git_notes
from ccetl.formats.recent import remember

_OPERATIONS = {"branch": "branch", "push": "push", "pr": "pull_request"}
_NOTES_PER_RESULT = 1000  # So that the notes of two results on one line get different numbers.


def follow_call(line: Line, tool_use_id: str, script: str | None, *, is_powershell: bool) -> None:
    """A call with no script fetches the output of one that runs in the background. So may one that names its file."""
    if script is None or "git" in script or ".output" in script:
        plan = plan_of(script or "", folder_in(line.record.get("cwd")), is_powershell=is_powershell)
        remember(line.carry.git_plans, tool_use_id, plan)


def add_result(line: Line, number: int, tool_use_id: str | None, outcome: str, text: str, details: Record) -> None:
    plan, noted = line.carry.git_plans.pop(tool_use_id or "", None), as_record(details.get("gitOperation"))
    commit = {name: value for name, value in _facts(as_record(noted.get("commit"))).items() if value}
    notes = [
        (kind, detail)
        for kind, detail in git_notes(plan, outcome, text, commit)
        if kind != "git" or "push" not in noted
    ]
    for key, operation in _OPERATIONS.items():
        if facts := as_record(noted.get(key)):
            notes.append(("git", {"operation": operation} | _facts(facts)))
    for index, (kind, detail) in enumerate(notes, number * _NOTES_PER_RESULT):
        line.add_note(kind, index, tool_use_id=tool_use_id, **detail)


def _facts(noted: Record) -> Record:
    return {
        "action": as_text(noted.get("action") or noted.get("kind")),
        "sha": as_text(noted.get("sha")),
        "branch": as_text(noted.get("branch") or noted.get("ref")),
        "number": as_whole(noted.get("number")),
        "url": as_text(noted.get("url")),
    }
