"""What one `forget` is about to do, or has done."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ccetl.archive.forgetting.census import Census
from ccetl.archive.secrets.copies import Needle
from ccetl.store.cursor import Cursor
from ccetl.store.forgotten import Forgotten

Session = dict[str, Any]  # A row of `session_files.sql`.


@dataclass(frozen=True)
class Removal:
    forgotten: Forgotten
    files: list[Cursor]  # Those that go, or that have text masked.
    sessions: list[Session] = field(default_factory=list)
    copies: list[str] = field(default_factory=list)  # Kept sessions that hold some of the same messages.
    mentions: list[Cursor] = field(default_factory=list)  # Kept files that tell of a session, or have the text as path.
    written: list[str] = field(default_factory=list)  # Exports and pages that may hold it.
    stranded: list[str] = field(default_factory=list)  # Kept forks whose history is in a file that goes.
    needles: list[Needle] = field(default_factory=list, repr=False)  # The forms of a text that is masked.
    census: Census = field(default_factory=Census)  # Its copies.
    left: Census = field(default_factory=Census)  # Afterwards: those that are still stored.
    holders: list[Path] = field(default_factory=list)  # Afterwards: leftovers that may still hold some of it.

    @property
    def is_empty(self) -> bool:
        return not (self.files or self.forgotten.masks.in_order)
