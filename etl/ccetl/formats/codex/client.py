"""Codex, as the rest of ccetl sees it."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from ccetl.base.host.paths import native, real_path
from ccetl.formats.client import Client, Opening, Parsed, Placement, Role, StoredFile
from ccetl.formats.fields import Record, as_record, as_text
from ccetl.formats.rows import Rows

_LOG_FOLDERS = ("sessions", "archived_sessions")
_SURE_SIGNS = {"auth.json", "session_index.jsonl"}
_COMMON_SIGNS = {"config.toml", "history.jsonl"}
_ROLLOUT = re.compile(r"/rollout-[^/]*\.jsonl(\.zst)?$")
_LOG_PATH = re.compile(r"/((?:sessions/\d{4}/\d\d/\d\d|archived_sessions)/[^/]+)$")
_DAY_IN_NAME = re.compile(r"rollout-(\d{4})-(\d\d)-(\d\d)T")


class Codex(Client):
    name = "codex"
    title = "Codex"
    folder_variable = "CODEX_HOME"

    def configured_places(self) -> list[Path]:
        return [Path(os.path.expanduser(name)) for name in [os.environ.get(self.folder_variable)] if name]

    def default_places(self) -> list[Path]:
        return [Path.home() / ".codex"]

    def log_folders(self, folder: str, names: Collection[str]) -> tuple[str, ...]:
        is_own = folder.endswith("/.codex") or (
            any(name in names for name in _LOG_FOLDERS)
            and (folder in map(real_path, self.configured_places()) or _has_signs(folder, names))
        )
        return _LOG_FOLDERS if is_own else ()

    def explain_no_logs(self, folder: Path) -> str | None:
        if self.log_folders(real_path(folder), os.listdir(native(folder))):
            return f"{folder / 'sessions'} holds no logs. Codex writes one there for each conversation."
        return None

    def resume_command(self, session_id: str) -> list[str]:
        return ["codex", "resume", session_id]

    def place_of(self, path: str, root: str) -> Placement:
        role = Role.LOG if _ROLLOUT.search(path) else Role.OTHER
        in_own_layout = _LOG_PATH.search(path)
        # The id in the name is the thread's, which for a subagent is not its session's.
        return Placement(role, None, in_own_layout[1] if in_own_layout else path.removeprefix(root).lstrip("/"))

    def is_compressed(self, path: str) -> bool:
        return path.endswith(".zst") and _ROLLOUT.search(path) is not None

    def restored_path(self, file: StoredFile, project: str | None) -> str | None:
        path = file.relative_path.removesuffix(".zst")
        if _LOG_PATH.fullmatch(f"/{path}"):
            return path
        name = path.rpartition("/")[2]
        day = _DAY_IN_NAME.match(name)
        return "/".join(["sessions", *(day.groups() if day else ()), name])

    def is_subagent_file(self, file: StoredFile) -> bool:
        return (file.session_id or "") not in file.path.rpartition("/")[2]

    def is_log_record(self, record: Record) -> bool:
        from ccetl.formats.codex.record_types import is_log_record

        return is_log_record(record)

    def opening_of(self, record: Record) -> Opening:
        from ccetl.formats.codex.threads import identity_of

        payload = as_record(record.get("payload"))
        session_id = identity_of(payload).session_id if record.get("type") == "session_meta" else None
        return Opening(session_id, as_text(payload.get("cwd")))

    def record_name(self, record_type: str, subtype: str | None) -> str:
        return f"{record_type}/{subtype}" if subtype else record_type

    def parse_log(self, data: bytes, *, file_id: int, path: str, offset: int, carry: str, rows: Rows) -> Parsed:
        from ccetl.formats.codex.files import parse_log

        return parse_log(data, file_id=file_id, path=path, offset=offset, carry=carry, rows=rows)


def _has_signs(folder: str, names: Collection[str]) -> bool:
    if not _SURE_SIGNS.isdisjoint(names):
        return True
    if _COMMON_SIGNS.isdisjoint(names):
        return False
    _, subfolders, _ = next(os.walk(native(f"{folder}/sessions")), ("", [], []))
    return "archived_sessions" in names or any(len(name) == 4 and name.isdigit() for name in subfolders)
