"""`ccetl restore`: write the stored files back, byte for byte. It needs no view, so it works on a damaged warehouse."""

import filecmp
import os
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ccetl.archive.stored_bytes import StoredBytes
from ccetl.archive.structure import left_out
from ccetl.base.errors import UsageError, message_of
from ccetl.base.host.paths import native, real_path
from ccetl.formats.fields import record_in
from ccetl.formats.registry import client_named
from ccetl.model.query.ids import known_session
from ccetl.store.cursor import Cursor
from ccetl.store.folder import WarehouseFolder


@dataclass
class Restored:
    files: int = 0
    bytes: int = 0
    already_there: int = 0
    earlier_versions: int = 0  # Stored, and not asked for.
    errors: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


def restore(
    warehouse: WarehouseFolder, folder: Path, *, session: str | None = None, all_versions: bool = False
) -> Restored:
    stored = StoredBytes(warehouse.last_generation())
    files = list(stored.cursors.values())
    if session is not None:
        session_id = known_session(session, (file.session_id for file in files))
        files = _with_earlier_logs([file for file in files if file.session_id == session_id], stored)
    result = Restored(earlier_versions=0 if all_versions else sum(not file.is_current for file in files))
    targets = _targets([file for file in files if file.is_current or all_versions], stored.cursors.values())
    folder = _made(folder, warehouse)
    with tempfile.TemporaryDirectory(prefix=".ccetl-", dir=folder) as drafts:
        for file, _, data in stored.chunks(targets):
            with Path(drafts, str(file.file_id)).open("ab") as draft:
                draft.write(data)
        for file_id, target in targets.items():
            if file_id not in stored.short_files:
                _put_in_place(Path(drafts, str(file_id)), folder, target, result)
    result.errors += [f"{damage}. See `ccetl verify`." for damage in stored.damage()]
    result.left_out = left_out(warehouse, stored.generation)
    return result


def restore_text(warehouse: WarehouseFolder, folder: Path, name: str, text: str) -> Restored:
    """For `restore --file`, under the rules that hold for logs."""
    if name in ("", "..") or "\0" in name:
        raise UsageError(f"A file cannot be named '{name}', so nothing was written.")
    folder, result = _made(folder, warehouse), Restored()
    with tempfile.TemporaryDirectory(prefix=".ccetl-", dir=folder) as drafts:
        Path(drafts, "text").write_bytes(text.encode())
        _put_in_place(Path(drafts, "text"), folder, name, result)
    return result


def _with_earlier_logs(files: list[Cursor], stored: StoredBytes) -> list[Cursor]:
    """A fork may hold only a pointer to its history, and that history may start with a pointer too."""
    found, waiting = {file.file_id: file for file in files}, [file.file_id for file in files if file.is_log]
    while waiting:
        starts = [(file, data) for file, offset, data in stored.chunks(waiting) if offset == 0]
        waiting = []
        for file, data in starts:
            first_record = record_in(data.partition(b"\n")[0].decode("utf-8-sig", "replace"))
            for earlier in client_named(file.client).earlier_logs(first_record, stored.cursors.values()):
                if earlier.file_id not in found:
                    found[earlier.file_id] = earlier
                    waiting.append(earlier.file_id)
    return list(found.values())


def _made(folder: Path, warehouse: WarehouseFolder) -> Path:
    folder = Path(os.path.expanduser(folder)).resolve()
    if folder.is_relative_to(warehouse.root):
        raise UsageError(f"{folder} is inside the warehouse. Name another folder.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def _targets(files: list[Cursor], all_files: Iterable[Cursor]) -> dict[int, str]:
    """A place for each file. Of several that want one place, the longest gets it, and exact twins are dropped."""
    located = sorted((file for file in all_files if file.cwd), key=lambda file: -len(file.path))
    projects = {file.session_id: file.cwd for file in located if file.session_id}
    targets: dict[int, str] = {}
    holders: dict[str, Cursor] = {}
    for file in sorted(files, key=lambda file: (-file.size, file.source, file.path, file.version)):
        target = _usual_place(file, projects.get(file.session_id or ""))
        if not file.is_current:
            target = f"versions/{file.version}/{target}"
        holder = holders.setdefault(target.casefold(), file)
        if holder is file:
            targets[file.file_id] = target
        elif (holder.size, holder.checksum, holder.name) != (file.size, file.checksum, file.name) or file.is_captured:
            targets[file.file_id] = f"other/{file.file_id}/{file.name}"
    return targets


def _usual_place(file: Cursor, project: str | None) -> str:
    return client_named(file.client).restored_path(file, project) or f"other/{file.relative_path}"


def _put_in_place(draft: Path, folder: Path, relative_path: str, result: Restored) -> None:
    draft.touch()
    draft.chmod(0o600)
    shown = folder / relative_path
    target = Path(native(shown))
    try:
        # A link on the way, or a `..` from another machine's warehouse, must not lead out.
        if not Path(real_path(target)).is_relative_to(folder):
            result.errors.append(f"{shown} leads outside {folder}, so it was not written.")
        elif not os.path.lexists(target):
            size = draft.stat().st_size
            target.parent.mkdir(parents=True, exist_ok=True)
            draft.rename(target)
            result.files += 1
            result.bytes += size
        elif target.is_file() and filecmp.cmp(draft, target, shallow=False):
            target.touch()
            result.already_there += 1
        else:
            result.errors.append(f"{shown} exists and differs, so it was left as it is.")
    except OSError as error:
        result.errors.append(message_of(error))
