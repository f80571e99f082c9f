"""Claude Code, as the rest of ccetl sees it."""

from collections.abc import Collection
from pathlib import Path

from ccetl.formats.claude_code import layout, places, record_types
from ccetl.formats.client import Abilities, Client, Opening, Parsed, Placement, StoredFile
from ccetl.formats.fields import Record
from ccetl.formats.file_states import FileStates, folder_in
from ccetl.formats.rows import Rows


class ClaudeCode(Client):
    name = "claude-code"
    title = "Claude Code"
    abilities = Abilities(has_cache_rules=True, has_advice=True, has_placeholder_counts=True, saves_outputs=True)
    logs_crlf_as_lf = True
    days_kept = 30
    folder_variable = places.FOLDER_VARIABLE

    def default_places(self) -> list[Path]:
        return places.default_places()

    def session_roots(self) -> list[Path]:
        return places.cowork_roots()

    def log_folders(self, folder: str, names: Collection[str]) -> tuple[str, ...]:
        return ("projects",) if places.is_claude_folder(folder, names) else ()

    def explain_guess(self, folder: str, names: Collection[str]) -> str | None:
        return places.explain_guess(folder, names)

    def is_log_folder(self, name: str) -> bool:
        return name == "projects"

    def explain_no_logs(self, folder: Path) -> str | None:
        return places.explain_no_logs(folder)

    def resume_command(self, session_id: str) -> list[str]:
        return ["claude", "--resume", session_id]

    def place_of(self, path: str, root: str) -> Placement:
        return layout.place_of(path, root)

    def restored_path(self, file: StoredFile, project: str | None) -> str | None:
        return layout.restored_path(file, project)

    def project_folder_of(self, file: StoredFile) -> str | None:
        top, _, rest = file.relative_path.partition("/")
        return rest.partition("/")[0][: layout.MAX_FOLDER_NAME] if top == "projects" else None

    def project_folder_name(self, project: str) -> str:
        return layout.project_folder_name(project)[: layout.MAX_FOLDER_NAME]

    def is_subagent_file(self, file: StoredFile) -> bool:
        return layout.agent_id_of(file.path) is not None

    def companions(self, file: StoredFile) -> tuple[str, ...]:
        return (file.path.removesuffix(".jsonl") + ".meta.json",)

    def is_log_record(self, record: Record) -> bool:
        return record_types.is_log_record(record)

    def opening_of(self, record: Record) -> Opening:
        return Opening(record_types.session_id_of(record), folder_in(record.get("cwd")))

    def file_states(self, record: Record, path: str) -> list[FileStates]:
        from ccetl.formats.claude_code.effects import file_states

        return file_states(record, path)

    def changed_lines(self, record: Record, path: str) -> list[str]:
        from ccetl.formats.claude_code.diffs import changed_lines

        return changed_lines(record, path)

    def diff_of(self, arguments: Record, before: str | None) -> str | None:
        from ccetl.formats.claude_code.diffs import diff_of

        return diff_of(arguments, before)

    def parse_log(self, data: bytes, *, file_id: int, path: str, offset: int, carry: str, rows: Rows) -> Parsed:
        from ccetl.formats.claude_code.files import parse_log

        return parse_log(data, file_id=file_id, path=path, offset=offset, carry=carry, rows=rows)

    def parse_side_file(self, data: bytes, *, file_id: int, path: str, rows: Rows) -> None:
        from ccetl.formats.claude_code.files import parse_side_file

        parse_side_file(data, file_id=file_id, path=path, rows=rows)
