"""What the logs say about commits and edits."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from ccetl.answers.shipped.changes import telling_lines
from ccetl.base.sql_files import sql_text
from ccetl.formats.fields import record_in
from ccetl.formats.registry import client_named
from ccetl.model.query.database import Database
from ccetl.model.query.engine import streamed


@dataclass(frozen=True)
class LoggedCommit:
    """A row of `commits`."""

    commit_id: str
    sha: str | None
    subject: str | None
    ts: datetime | None
    ended_at: datetime | None
    action: str | None
    branch: str | None
    folder: str | None
    session_id: str
    repository: str | None
    pull_request: str | None  # The one that its session linked.

    @property
    def pull_request_number(self) -> int | None:
        """None also where the link leads to another repository."""
        link, name = (self.pull_request or "").lower(), (self.repository or "").lower()
        number = re.search(r"[/#](\d{1,9})/?$", link)
        is_elsewhere = re.match(r"[\w.-]+/", name) and name not in link
        return int(number[1]) if number and not is_elsewhere else None


@dataclass(eq=False)
class Edit:
    """A change that a session made to one file."""

    session_id: str
    repository: str | None
    commit_id: str | None  # The session's next logged commit.
    path: str
    at: float  # In Unix seconds.
    client: str
    file_id: int
    byte_offset: int
    lines: frozenset[str] = frozenset()  # Empty until `read_lines` has run.

    def is_of(self, path_in_repository: str) -> bool:
        return self.path.replace("\\", "/").endswith(f"/{path_in_repository}")


def query(name: str) -> str:
    return sql_text(f"commands/shipped/{name}")


def read_lines(database: Database, edits: Iterable[Edit]) -> None:
    """The records are large, so only those of the edits that have to be looked for are read."""
    waiting: dict[tuple[int, int], list[Edit]] = {}
    for edit in edits:
        waiting.setdefault((edit.file_id, edit.byte_offset), []).append(edit)
    places = {"file_ids": list({file_id for file_id, _ in waiting}), "offsets": [offset for _, offset in waiting]}
    records = streamed(database.execute(sql_text("commands/restore/records"), places)) if waiting else ()
    for file_id, byte_offset, raw in records:
        for edit in waiting.get((file_id, byte_offset), ()):
            edit.lines = telling_lines(client_named(edit.client).changed_lines(record_in(raw), edit.path))
