"""A file as the logs last showed it, or as they did at some time."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

from ccetl.base.errors import CcetlError, UsageError
from ccetl.base.sql_files import sql_text
from ccetl.formats.fields import record_in
from ccetl.formats.registry import client_named
from ccetl.formats.rows import key_of
from ccetl.model.query.database import Database
from ccetl.model.query.filters import moment_of, project_named, require_utf8

Version = dict[str, Any]  # A row of the view `file_versions`, with the key of its text.
_PLACE = {"file_ids": "file_id", "offsets": "byte_offset"}
_PATHS_NAMED = 20


class FoundFile(NamedTuple):
    version: Version
    text: str
    later: Version | None  # The next state, if it shows that something else had changed the file by then.


def find_file(database: Database, path: str, at: str | None) -> FoundFile:
    require_utf8(path)
    given = {"path": project_named(path), "before": _end_of(moment_of("--at", at, database.timezone, end="last"))}
    fitting = database.rows(sql_text("commands/restore/versions"), given)
    if not fitting and path.startswith(("./", ".\\")):
        fitting = database.rows(sql_text("commands/restore/versions"), given | {"path": path[2:]})
    versions = _of_one_file(path, fitting)
    earlier = [version for version in versions if version["is_in_time"]]
    later = next((version for version in versions if not version["is_in_time"] and version["ts"]), None)
    unseen_change = later if later and later["state"] != "after" else None
    # Before the agent first touched it, a file was as the agent found it.
    version = earlier[-1] if earlier else unseen_change
    if version is None:
        first = f" The first is from {moment_flag(later)}." if later else ""
        raise CcetlError(f"The logs show no state of {versions[0]['path']} by then.{first}")
    (text,) = texts_of(database, [version]) if version["is_whole"] else [None]
    if text is None:
        raise CcetlError(_explain_part(version, earlier))
    return FoundFile(version, text, unseen_change if earlier else None)


def texts_of(database: Database, versions: Sequence[Version]) -> list[str | None]:
    places = {name: [version[column] for version in versions] for name, column in _PLACE.items()}
    rows = database.rows(sql_text("commands/restore/records"), places) if versions else []
    records = {(row["file_id"], row["byte_offset"]): row["raw"] for row in rows}
    texts = []
    for version in versions:
        record = record_in(records[version["file_id"], version["byte_offset"]])
        states = client_named(version["client"]).file_states(record, version["path"])
        shown = [state.before if version["state"] == "before" else state.after for state in states]
        fitting = (
            text for text in shown if len(shown) == 1 or (text is not None and key_of(text) == version["text_key"])
        )
        texts.append(next(fitting, None))
    return texts


def moment_flag(version: Version) -> str:
    """What `--at` takes to pick it."""
    return f"--at {version['ts'].isoformat('T', 'milliseconds')}"


def _end_of(moment: date | None) -> datetime | None:
    """A day counts whole. So does a second, since tables show no fractions."""
    try:
        if isinstance(moment, datetime):
            return moment + (timedelta(milliseconds=1) if moment.microsecond else timedelta(seconds=1))
        return datetime.combine(moment + timedelta(days=1), time.min) if moment else None
    except OverflowError:
        return None


def _of_one_file(path: str, fitting: list[Version]) -> list[Version]:
    versions = [version for version in fitting if version["is_exact"]] or fitting
    paths = sorted({version["plain_path"]: version["path"] for version in versions}.values())
    if not paths:
        raise CcetlError(f"The logs show no file '{path}'. `ccetl report file_versions` lists those that they do.")
    if len(paths) > 1:
        more = [f"and {len(paths) - _PATHS_NAMED:,} more"] * (len(paths) > _PATHS_NAMED)
        raise UsageError("\n  ".join([f"'{path}' fits several files. Name one:", *paths[:_PATHS_NAMED], *more]))
    return versions


def _explain_part(version: Version, earlier: list[Version]) -> str:
    whole = next((other for other in reversed(earlier) if other["is_whole"] and other["ts"]), None)
    instead = f" {moment_flag(whole)} writes the last state that they do give." if whole else ""
    return (
        f"The logs do not give the whole of {version['path']} at its last change, so nothing was written.{instead} "
        f"`ccetl show {version['session_id']} --at {version['position']}` shows the change."
    )
