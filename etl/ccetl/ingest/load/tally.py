"""Counts what a load met, for its summary."""

from collections import Counter
from dataclasses import dataclass, field

from ccetl.formats.registry import client_named
from ccetl.formats.rows import Rows
from ccetl.store.cursor import Cursor


@dataclass
class Tally:
    bytes: int = 0
    file_ids: set[int] = field(default_factory=set)
    statuses: Counter[str] = field(default_factory=Counter)
    unknown_types: Counter[str] = field(default_factory=Counter)

    @property
    def records(self) -> int:
        return self.statuses.total() - self.statuses["filler"]

    def count(self, rows: Rows, cursors: dict[int, Cursor]) -> None:
        self.statuses.update(event.status for event in rows.events)
        self.unknown_types.update(
            client_named(cursors[event.file_id].client).record_name(event.type, event.subtype)
            for event in rows.events
            if event.category == "unknown" and event.type
        )

    def add(self, other: "Tally") -> None:
        self.bytes += other.bytes
        self.file_ids |= other.file_ids
        self.statuses += other.statuses
        self.unknown_types += other.unknown_types
