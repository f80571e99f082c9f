"""The files that a patch changes, as the details of `file_change` notes."""

import re
from pathlib import PureWindowsPath

from ccetl.formats.fields import Record, as_record, as_records, as_text, as_texts, record_in
from ccetl.formats.file_states import FileStates, absolute, without_device_prefix

_FILE_HEADING = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+)$", re.MULTILINE)
_MOVE = re.compile(r"^\*\*\* Move to: (.+)$", re.MULTILINE)
_ADDED_LINE = re.compile(r"^\+(.*\n)", re.MULTILINE)


def patch_in(arguments: Record) -> str:
    """Older models ask the shell to run `apply_patch`, and Codex applies it itself."""
    command = arguments.get("cmd") or arguments.get("command")
    words = as_texts(command) or [as_text(command) or ""]
    is_patch = words[0] == "apply_patch" or words[-1].startswith("apply_patch <<")
    return words[-1] if is_patch else as_text(arguments.get("input")) or ""


def changes_asked(patch: str, cwd: str | None, text_offset: int) -> list[Record]:
    """From the text that the model wrote, which does not show how long a deleted file was."""
    changes = []
    for verb, path, body in _sections(patch):
        moved = _MOVE.search(body)
        removed = None if verb == "delete" else body.count("\n-")
        change = _change(absolute((moved[1] if moved else path).strip(), cwd), body.count("\n+"), removed, verb)
        changes.append(change | _states_asked(verb, body).as_detail(text_offset))
    return changes


def changes_made(logged: object, text_offset: int) -> list[Record]:
    """From the client's own account of a patch. A capture's names the files, and no more."""
    changes = []
    for path, change in by_path(logged).items():
        content, verb = as_text(change.get("content")) or "", change.get("type") or change.get("kind")
        length = content.count("\n") + (not content.endswith("\n")) if content else 0
        hunks = (as_text(change.get("unified_diff")) or "").partition("@@")[2]
        added = length if verb == "add" else hunks.count("\n+")
        removed = length if verb == "delete" else hunks.count("\n-")
        target = without_device_prefix(as_text(change.get("move_path")) or path)
        counted = _change(target, added, removed, verb) if type(logged) is dict else _change(target, None, None, verb)
        changes.append(counted | _states_made(change).as_detail(text_offset))
    return sorted(changes, key=lambda change: change["path"])


def by_path(logged: object) -> dict[str, Record]:
    listed = {as_text(change.get("path")) or "": change for change in as_records(logged)}
    changes = listed or {path: as_record(change) for path, change in as_record(logged).items()}
    return {without_device_prefix(path): change for path, change in changes.items()}


def states_in(payload: Record, path: str) -> list[FileStates]:
    """Only a file that is added or deleted is logged whole. A patch lacks the folder that its paths start from."""
    if changes := by_path((as_record(payload.get("item")) or payload).get("changes")):
        return [_states_made(changes.get(path, {}))]
    return [_states_asked(verb, body) for verb, _, body in _sections_in(payload)]


def changed_lines(payload: Record, path: str) -> list[str]:
    if change := by_path((as_record(payload.get("item")) or payload).get("changes")).get(path):
        added = [f"+{line}" for line in (_states_made(change).after or "").split("\n")]
        return [*added, *(as_text(change.get("unified_diff")) or "").partition("@@")[2].split("\n")]
    name = PureWindowsPath(path).name  # It splits at either kind of slash.
    bodies = [body for _, named, body in _sections_in(payload) if PureWindowsPath(named.strip()).name == name]
    return [line for body in bodies for line in body.split("\n")]


def _sections_in(payload: Record) -> list[tuple[str, str, str]]:
    given = as_text(payload.get("input")) or as_text(payload.get("arguments")) or ""
    return _sections(patch_in(record_in(given)) or given)


def _sections(patch: str) -> list[tuple[str, str, str]]:
    pieces = _FILE_HEADING.split(patch)
    return list(zip(map(str.lower, pieces[1::3]), pieces[2::3], pieces[3::3], strict=True))


def _states_asked(verb: str, body: str) -> FileStates:
    return FileStates(after="".join(_ADDED_LINE.findall(body)) if verb == "add" else None)


def _states_made(change: Record) -> FileStates:
    content, verb = change["content"] if type(change.get("content")) is str else None, change.get("type")
    return FileStates(content if verb == "delete" else None, content if verb == "add" else None)


def _change(path: str, added: int | None, removed: int | None, verb: object) -> Record:
    lines = {"lines_added": added, "lines_removed": removed}
    return {"path": path, **lines, "is_new": verb == "add", "is_deleted": verb == "delete"}
