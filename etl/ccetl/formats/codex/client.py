"""Codex, as the rest of ccetl sees it."""

import os
import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from ccetl.base.host.paths import native, real_path
from ccetl.formats.client import Abilities, Client, File, Opening, Parsed, Placement, Role, Share, StoredFile
from ccetl.formats.fields import Record, as_record, as_text
from ccetl.formats.file_states import FileStates, folder_in
from ccetl.formats.rows import Rows

_LOG_FOLDERS = ("sessions", "archived_sessions")
_INDEX = "session_index.jsonl"
_SURE_SIGNS = {"auth.json", _INDEX}
_COMMON_SIGNS = {"config.toml", "history.jsonl"}
_ROLLOUT = re.compile(r"/rollout-[^/]*\.jsonl(\.zst)?$")
_LOG_PATH = re.compile(r"/((?:sessions/\d{4}/\d\d/\d\d|archived_sessions)/[^/]+)$")
_THREAD_IN_NAME = re.compile(r"T\d\d-\d\d-\d\d-([^_]+?)(?:_.*)?\.jsonl")
_DAY_IN_NAME = re.compile(r"rollout-(\d{4})-(\d\d)-(\d\d)T")


class Codex(Client):
    name = "codex"
    title = "Codex"
    abilities = Abilities(has_anonymous_captures=True)
    folder_variable = "CODEX_HOME"
    shared_file = _INDEX

    def default_places(self) -> list[Path]:
        return [Path.home() / ".codex"]

    def log_folders(self, folder: str, names: Collection[str]) -> tuple[str, ...]:
        is_own = folder.endswith("/.codex") or (
            any(name in names for name in _LOG_FOLDERS)
            and (folder in map(real_path, self.configured_places()) or _has_signs(folder, names))
        )
        return (*_LOG_FOLDERS, _INDEX) if is_own else ()

    def explain_no_logs(self, folder: Path) -> str | None:
        if self.log_folders(real_path(folder), os.listdir(native(folder))):
            return f"{folder / 'sessions'} holds no logs. Codex writes one there for each conversation."
        return None

    def resume_command(self, session_id: str) -> list[str]:
        return ["codex", "resume", session_id]

    def place_of(self, path: str, root: str) -> Placement:
        if thread_id := _named_thread(path):
            return Placement(Role.SIDE, thread_id, f"{_INDEX}#{thread_id}")
        role = Role.LOG if _ROLLOUT.search(path) else Role.OTHER
        in_own_layout = _LOG_PATH.search(path)
        # The id in the name is the thread's, which for a subagent is not its session's.
        return Placement(role, None, in_own_layout[1] if in_own_layout else path.removeprefix(root).lstrip("/"))

    def is_compressed(self, path: str) -> bool:
        return path.endswith(".zst") and _ROLLOUT.search(path) is not None

    def shares_of(self, path: str) -> Mapping[str, Share]:
        from ccetl.formats.codex.names import shares_of

        return shares_of(path)

    def restored_path(self, file: StoredFile, project: str | None) -> str | None:
        if file.is_captured or _named_thread(file.path):
            return None
        path = file.relative_path.removesuffix(".zst")
        if _LOG_PATH.fullmatch(f"/{path}"):
            return path
        name = path.rpartition("/")[2]
        day = _DAY_IN_NAME.match(name)
        return "/".join(["sessions", *(day.groups() if day else ()), name])

    def is_subagent_file(self, file: StoredFile) -> bool:
        return (file.session_id or "") not in file.path.rpartition("/")[2]

    def earlier_logs(self, first_record: Record, files: Iterable[File]) -> list[File]:
        """`history_base` gives the id that ends a file's name. After a rollback, that is not the thread's own id."""
        base = as_text(as_record(as_record(first_record.get("payload")).get("history_base")).get("thread_id"))
        return [file for file in files if base and file.path.removesuffix(".zst").endswith(f"{base}.jsonl")]

    def companions(self, file: StoredFile) -> tuple[str, ...]:
        """A subagent's name is filed under its own id, and not its session's."""
        in_own_layout, thread = _LOG_PATH.search(file.path), _THREAD_IN_NAME.search(file.path)
        return (f"{file.path[: in_own_layout.start()]}/{_INDEX}#{thread[1]}",) if in_own_layout and thread else ()

    def is_log_record(self, record: Record) -> bool:
        from ccetl.formats.codex.record_types import is_log_record

        return is_log_record(record)

    def opening_of(self, record: Record) -> Opening:
        from ccetl.formats.codex.threads import identity_of

        payload = as_record(record.get("payload"))
        session_id = identity_of(payload).session_id if record.get("type") == "session_meta" else None
        return Opening(session_id or as_text(record.get("thread_id")), folder_in(payload.get("cwd")))

    def is_header(self, record: Record) -> bool:
        return record.get("type") == "session_meta"

    def file_states(self, record: Record, path: str) -> list[FileStates]:
        from ccetl.formats.codex.patches import states_in

        return states_in(as_record(record.get("payload")), path)

    def changed_lines(self, record: Record, path: str) -> list[str]:
        from ccetl.formats.codex.patches import changed_lines

        return changed_lines(as_record(record.get("payload")), path)

    def diff_of(self, arguments: Record, before: str | None) -> str | None:
        return as_text(arguments.get("input"))

    def record_name(self, record_type: str, subtype: str | None) -> str:
        return f"{record_type}/{subtype}" if subtype else record_type

    def parse_log(self, data: bytes, *, file_id: int, path: str, offset: int, carry: str, rows: Rows) -> Parsed:
        from ccetl.formats.codex.files import parse_log

        return parse_log(data, file_id=file_id, path=path, offset=offset, carry=carry, rows=rows)

    def parse_side_file(self, data: bytes, *, file_id: int, path: str, rows: Rows) -> None:
        from ccetl.formats.codex.names import add_names

        add_names(data, file_id, rows)


def _named_thread(path: str) -> str | None:
    _, is_share, thread_id = path.rpartition(f"/{_INDEX}#")
    return thread_id if is_share else None


def _has_signs(folder: str, names: Collection[str]) -> bool:
    if not _SURE_SIGNS.isdisjoint(names):
        return True
    if _COMMON_SIGNS.isdisjoint(names):
        return False
    _, subfolders, _ = next(os.walk(native(f"{folder}/sessions")), ("", [], []))
    return "archived_sessions" in names or any(len(name) == 4 and name.isdigit() for name in subfolders)
