"""Where Claude Code keeps its logs."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from ccetl.base.host.folders import application_folders
from ccetl.base.host.paths import native, real_path
from ccetl.formats.client import places_named_by

FOLDER_VARIABLE = "CLAUDE_CONFIG_DIR"
_FOLDER_NAMES = {".claude", "ClaudeAgentConfig"}
_DESKTOP_APPS = ("Claude", "Claude-3p")
_SURE_SIGNS = {".claude.json", "shell-snapshots", "statsig"}
_COMMON_SIGNS = {"history.jsonl", "settings.json", "todos"}  # Anyone's folder may hold these.
_LIVE_SESSION_FILE = re.compile(r"\d+\.json|.*\.key")


def default_places() -> list[Path]:
    home = Path.home()
    others = [home / ".config/claude", home / "Library/Developer/Xcode/CodingAssistant/ClaudeAgentConfig"]
    cowork = [place for root in cowork_roots() for place in _cowork_places(root)]
    return [home / ".claude", *filter(os.path.isdir, others), *cowork]


def cowork_roots() -> list[Path]:
    apps = [folder for name in _DESKTOP_APPS for folder in application_folders(name, package="*Claude*")]
    return [folder / "local-agent-mode-sessions" for folder in dict.fromkeys(apps)]


def is_claude_folder(folder: str, names: Collection[str]) -> bool:
    """Whether a folder that holds `names` is the client's own, where credentials lie beside `projects/`."""
    return _is_surely_claudes(folder, names) or bool(_common_signs(folder, names))


def explain_guess(folder: str, names: Collection[str]) -> str | None:
    if _is_surely_claudes(folder, names):
        return None
    signs = _common_signs(folder, names)
    if not (others := [name for name in names if name not in (*signs, "projects") and not name.startswith(".")]):
        return None
    return (
        f"{folder} holds projects and {signs[0]}, as Claude Code's own folder does, so only projects was read. "
        f"If {others[0]} or anything else in it holds logs, name that as a source."
    )


def explain_no_logs(place: Path) -> str | None:
    if is_claude_folder(real_path(place), os.listdir(native(place))):
        return f"{place / 'projects'} holds no logs. Claude Code writes one there for each conversation."
    if (place.parent / "projects").is_dir() and place.name != "projects":
        return f"{place} holds no logs. Conversations are in {place.parent / 'projects'}."
    return None


def _is_surely_claudes(folder: str, names: Collection[str]) -> bool:
    if os.path.basename(folder) in _FOLDER_NAMES or ".credentials.json" in names:
        return True
    if "projects" not in names:
        return False
    known = [*places_named_by(FOLDER_VARIABLE), Path.home() / ".config/claude"]
    return not _SURE_SIGNS.isdisjoint(names) or folder in map(real_path, known)


def _common_signs(folder: str, names: Collection[str]) -> list[str]:
    if "projects" not in names:
        return []
    _, _, sessions = next(os.walk(native(f"{folder}/sessions")), ("", [], []))
    return sorted(_COMMON_SIGNS.intersection(names)) + ["sessions"] * any(map(_LIVE_SESSION_FILE.fullmatch, sessions))


def _cowork_places(root: Path) -> Iterator[Path]:
    """Each session has a Claude folder. Beside it lie the session's own work, which can be vast, and is no log."""
    top = native(root)
    for folder, subfolders, _ in os.walk(top):
        if ".claude" in subfolders:
            subfolders.remove(".claude")
            if os.path.isdir(os.path.join(folder, ".claude", "projects")):
                yield root / folder.removeprefix(top).lstrip(os.sep) / ".claude"
        subfolders[:] = [] if os.path.basename(folder).startswith("local_") else sorted(subfolders)
