"""What a file's path says about it, in the layouts that the client has used."""

import os
import re
import string
import struct

from ccetl.base.host.paths import native
from ccetl.formats.client import Placement, Role, StoredFile

MAX_FOLDER_NAME = 200
_BASE_36 = string.digits + string.ascii_lowercase
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_PROJECT_FOLDER = re.compile(r"(?:[A-Za-z]-)?-[A-Za-z0-9-]*")
_LOG_NAME = re.compile(r"\.(?:json|ndjson|jsonl(?:\.[^/]+)?)$", re.IGNORECASE)
_AGENT_NAME = re.compile(r"(?:^|/)agent-([^/.]+)\.[^/]+$")
_WORKFLOW_FOLDER = re.compile(r"/subagents/workflows/([^/]+)/")
_SESSION_SUBFOLDERS = ("subagents", "tool-results")


def place_of(path: str, root: str) -> Placement:
    """Both are absolute paths with forward slashes. `root` is the folder that the file was found under."""
    parts = path.split("/")
    session_index = _session_folder_index(parts)
    top = len(parts) - 1 if session_index is None else session_index
    if top >= 2 and parts[top - 2] == "projects":
        relative_path = "/".join(parts[top - 2 :])
    else:
        relative_path = path.removeprefix(root).lstrip("/")
    if session_index is not None:
        return Placement(_role_in_session(path, parts[top + 1]), parts[top], relative_path)
    if is_agent_meta(path):
        return Placement(Role.SIDE, None, relative_path)
    if not _LOG_NAME.search(path) or _is_memory(parts):
        return Placement(Role.OTHER, None, relative_path)
    named = _UUID.match(parts[-1])
    return Placement(Role.LOG, named and named[0], relative_path)


def restored_path(file: StoredFile, project: str | None) -> str | None:
    if file.is_captured:
        return None
    if file.relative_path.startswith("projects/"):
        return file.relative_path
    _, in_session, rest = file.path.rpartition(f"/{file.session_id}/")
    within_project = f"{file.session_id}/{rest}" if in_session and "/" in rest else file.path.rpartition("/")[2]
    return f"projects/{project_folder_name(project)}/{within_project}" if project else None


def agent_id_of(path: str) -> str | None:
    match = _AGENT_NAME.search(path)
    return match and match[1]


def workflow_run_of(path: str) -> str | None:
    match = _WORKFLOW_FOLDER.search(path)
    return match and match[1]


def is_agent_meta(path: str) -> bool:
    return path.endswith(".meta.json") and agent_id_of(path) is not None


def is_workflow_journal(path: str) -> bool:
    return path.endswith("/journal.jsonl") and workflow_run_of(path) is not None


def project_folder_name(project: str) -> str:
    """The client's name for a project's folder. It cannot be decoded."""
    # The client is JavaScript, which counts text in UTF-16 units.
    units = [unit for (unit,) in struct.iter_unpack("<H", project.encode("utf-16-le", "surrogatepass"))]
    name = re.sub(r"[^A-Za-z0-9]", "-", "".join(map(chr, units)))
    return name if len(name) <= MAX_FOLDER_NAME else f"{name[:MAX_FOLDER_NAME]}-{_hash(units)}"


def _hash(units: list[int]) -> str:
    """Java's `String.hashCode`, without its sign and in base 36."""
    number = 0
    for unit in units:
        number = (31 * number + unit) % 2**32
    number, digits = min(number, 2**32 - number), ""
    while number:
        number, digit = divmod(number, 36)
        digits = _BASE_36[digit] + digits
    return digits or "0"


def _session_folder_index(parts: list[str]) -> int | None:
    """Everything under a session's folder is stored, so one sign is not enough: any project can have a `subagents/`."""
    for index in range(len(parts) - 2, 0, -1):
        has_id = _UUID.fullmatch(parts[index]) is not None
        has_subfolder = parts[index + 1] in _SESSION_SUBFOLDERS and index + 2 < len(parts)
        if not (has_id or has_subfolder):
            continue
        is_in_projects = index >= 2 and parts[index - 2] == "projects"
        is_agent_file = index + 3 == len(parts) and parts[-1].startswith("agent-") and _LOG_NAME.search(parts[-1])
        if (
            (has_id and (has_subfolder or is_in_projects))
            or (has_subfolder and (is_agent_file or (is_in_projects and _PROJECT_FOLDER.fullmatch(parts[index - 1]))))
            or os.path.exists(native("/".join(parts[: index + 1]) + ".jsonl"))
        ):
            return index
    return None


def _role_in_session(path: str, subfolder: str) -> Role:
    # A saved tool result can look like a log, when the agent has been reading one.
    if subfolder == "tool-results" or is_workflow_journal(path) or ".jsonl" not in os.path.basename(path):
        return Role.SIDE
    return Role.LOG_OR_SIDE


def _is_memory(parts: list[str]) -> bool:
    return any(parts[index] == "projects" and parts[index + 2] == "memory" for index in range(len(parts) - 3))
