"""What must not come back into a warehouse. It holds ids, sizes, times and hashes, and nothing that was said."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

from ccetl.formats.registry import client_named
from ccetl.store.cursor import Cursor
from ccetl.store.masks import Masks

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class ForgottenLog(NamedTuple):
    """How long a log was when it was forgotten. One that is longer holds new work."""

    file_id: int
    name: str  # As `name_hash` gives it.
    size: int


class Spawn(NamedTuple):
    """A lead's call that started a teammate, whose own session may appear only later."""

    teammate: str  # A hash of the team's name and its own.
    at: int  # In Unix microseconds.

    @classmethod
    def of(cls, team: str, name: str, at: int) -> "Spawn":
        return cls(name_hash(team, name), at)


@dataclass(frozen=True)
class Forgotten:
    session_ids: frozenset[str] = frozenset()
    names: frozenset[str] = frozenset()  # A hash of a file's session and name, where the session alone does not tell.
    file_ids: frozenset[int] = frozenset()
    masks: Masks = field(default_factory=Masks)
    logs: frozenset[ForgottenLog] = frozenset()
    spawns: frozenset[Spawn] = frozenset()

    @classmethod
    def of(cls, session_ids: Iterable[str], files: list[Cursor], spawns: Iterable[Spawn] = ()) -> "Forgotten":
        """Sessions that stay out for good."""
        ids = frozenset({*session_ids, *(thread_id for file in files for thread_id in _agent_ids(file))})
        names = frozenset(name_hash(file.session_id, file.name) for file in files if file.session_id not in ids)
        file_ids = frozenset(file.file_id for file in files)
        return cls(ids, names, file_ids, logs=_logs_among(files), spawns=frozenset(spawns))

    @classmethod
    def for_their_age(cls, cutoffs: dict[str, int], files: list[Cursor], spawns: Iterable[Spawn]) -> "Forgotten":
        """Sessions whose lines from a time on are still loaded, should they be resumed."""
        logs = [file for file in files if file.is_log and not file.is_captured and file.session_id in cutoffs]
        others = set(files).difference(logs)
        agents = {(thread_id, cutoffs[file.session_id or ""]) for file in logs for thread_id in _agent_ids(file)}
        return cls(
            names=frozenset(name_hash(file.session_id, file.name) for file in others),
            file_ids=frozenset(file.file_id for file in others),
            masks=Masks(cutoffs=frozenset({*cutoffs.items(), *agents})),
            logs=_logs_among(logs),
            spawns=frozenset(spawns),
        )

    @property
    def has_sessions(self) -> bool:
        return bool(self.file_ids or self.session_ids or self.masks.cutoffs)

    @property
    def going(self) -> frozenset[int]:
        """The ids of the files that were stored when it was ordered."""
        return self.file_ids | {log.file_id for log in self.logs}

    @cached_property
    def aged_sessions(self) -> frozenset[str]:
        return frozenset(session_id for session_id, _ in self.masks.cutoffs)

    def includes(self, file: Cursor) -> bool:
        """Whether all of the file, at this size, is forgotten."""
        if file.session_id in self.session_ids or file.file_id in self.file_ids:
            return True
        if self.names and name_hash(file.session_id, file.name) in self.names:
            return True
        return file.session_id in self.aged_sessions and any(
            file.size == log.size or (file.file_id == log.file_id and file.size < log.size)
            for log in self._logs_named(file)
        )

    def has_grown(self, file: Cursor) -> bool | None:
        """Whether a forgotten log is longer than it was then. None if its size was not recorded."""
        return file.size > max(log.size for log in logs) if (logs := self._logs_named(file)) else None

    def among(self, files: Iterable[Cursor]) -> set[int]:
        """The ids of those that it includes, and of their subagents' subagents, which may name only their parent."""
        waiting, others = list[Cursor](), defaultdict[str | None, list[Cursor]](list)
        for file in files:
            (waiting if self.includes(file) else others[file.session_id]).append(file)
        # Nothing dates a side file. It can be new only in a session that has been resumed.
        for session_id in self.aged_sessions.intersection(others):
            if not any(file.is_log for file in others[session_id]):
                waiting += others.pop(session_id)
        for file in waiting:
            for thread_id in set(_agent_ids(file)) - self.aged_sessions:
                waiting += others.pop(thread_id, [])
        return {file.file_id for file in waiting}

    def sparing(self, files: Collection[Cursor]) -> "Forgotten":
        """Without whatever would take these files out, or blank lines in them."""
        sessions = {file.session_id for file in files}.union(*map(_agent_ids, files))
        names = {name_hash(file.session_id, file.name) for file in files}
        cutoffs = frozenset(pair for pair in self.masks.cutoffs if pair[0] not in sessions)
        return replace(
            self,
            session_ids=self.session_ids - sessions,
            names=self.names - names,
            file_ids=self.file_ids - {file.file_id for file in files},
            masks=replace(self.masks, cutoffs=cutoffs),
            logs=frozenset(log for log in self.logs if log.name not in names),
        )

    def __or__(self, other: "Forgotten") -> "Forgotten":
        return Forgotten(*(getattr(self, it.name) | getattr(other, it.name) for it in fields(self)))

    def _logs_named(self, file: Cursor) -> list[ForgottenLog]:
        return self._logs_by_name.get(name_hash(file.session_id, file.name), []) if self.logs else []

    @cached_property
    def _logs_by_name(self) -> dict[str, list[ForgottenLog]]:
        by_name = defaultdict(list)
        for log in self.logs:
            by_name[log.name].append(log)
        return by_name


def name_hash(owner: str | None, name: str) -> str:
    return sha256(f"{owner} {name}".encode()).hexdigest()[:32]


def _logs_among(files: Iterable[Cursor]) -> frozenset[ForgottenLog]:
    logs = (file for file in files if file.is_log)
    return frozenset(ForgottenLog(file.file_id, name_hash(file.session_id, file.name), file.size) for file in logs)


def _agent_ids(file: Cursor) -> list[str]:
    return _UUID.findall(file.name) if file.is_log and client_named(file.client).is_subagent_file(file) else []
