"""Compares the files on disk with the cursors, and decides what to read."""

import os
import zlib
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import chain
from typing import BinaryIO

from ccetl.base.host.paths import native
from ccetl.formats.client import Client, Placement, Role
from ccetl.formats.registry import CLIENTS, client_named, on_disk_at
from ccetl.formats.sniff import NotALogError, Utf16Error, author_of, read_opening
from ccetl.ingest.discover import Found, unless_deleted
from ccetl.ingest.load.content import open_content, size_of
from ccetl.ingest.load.exclusion import excluded_files, is_masked
from ccetl.ingest.load.reader import Task, fingerprint_of
from ccetl.ingest.load.screening import screen
from ccetl.store.cursor import Cursor, new_file_id, plain_name
from ccetl.store.forgotten import Forgotten
from ccetl.store.masks import Masks

Placements = dict[Client, Placement]  # What each client makes of one path. The likeliest comes first.


@dataclass
class Plan:
    tasks: list[Task] = field(default_factory=list)
    logs: set[str] = field(default_factory=set)  # Every path that holds a log, new or not.
    not_logs: dict[str, str] = field(default_factory=dict)
    unreadable: dict[str, str] = field(default_factory=dict)
    forgotten_late: set[str] = field(default_factory=set)  # Stored sessions that turn out to be a forgotten one's.
    kept_out: set[str] = field(default_factory=set)  # Forgotten sessions that have new work.
    other_files: int = 0
    excluded_files: int = 0


class Planner:
    def __init__(self, cursors: Iterable[Cursor], source: str, exclude: tuple[str, ...], forgotten: Forgotten) -> None:
        self._source, self._exclude, self._forgotten = source, exclude, forgotten
        self._current = [cursor for cursor in cursors if cursor.is_current]
        self._by_path = {cursor.path: cursor for cursor in self._current if not cursor.is_merged}

    @cached_property
    def _by_name(self) -> dict[str, list[Cursor]]:
        by_name = defaultdict(list)
        for cursor in self._by_path.values():
            by_name[plain_name(cursor.path)].append(cursor)
        return by_name

    def plan(self, files: Iterable[Found]) -> Plan:
        plan = Plan()
        for found in files:
            try:
                self._consider(found, plan)
            except NotALogError as reason:
                plan.not_logs[found.path] = str(reason)
            except Utf16Error as reason:
                plan.unreadable[found.path] = str(reason)
            except UnicodeEncodeError:
                plan.unreadable[os.fsencode(found.path).decode(errors="replace")] = "its name is not UTF-8; rename it"
            except OSError as error:
                plan.unreadable |= unless_deleted(found.path, error)
        excluded = self._excluded([task.cursor for task in plan.tasks]) if self._exclude else set()
        if self._forgotten.has_sessions:
            on_disk = [task.cursor._replace(size=task.size) for task in plan.tasks]
            gone, plan.forgotten_late, plan.kept_out = screen(on_disk, self._current, self._forgotten)
            excluded |= gone
        wanted = [_with_masked_cwd(task) for task in plan.tasks if task.cursor.file_id not in excluded]
        plan.tasks, plan.excluded_files = wanted, len(plan.tasks) - len(wanted)
        return plan

    def _excluded(self, files: list[Cursor]) -> set[int]:
        """A mask may have put stars in a stored project's name, so the name is read again from the log itself."""
        sessions = {file.session_id for file in files}
        others = [file for file in self._by_path.values() if file.session_id in sessions]
        return excluded_files(self._exclude, map(_with_plain_cwd, files), map(_with_plain_cwd, others))

    def _consider(self, found: Found, plan: Plan) -> None:
        known = self._by_path.get(found.path)
        if known and _is_loaded(found, known):
            cursor = known
        else:
            placements = _placements(found)
            if all(placement.role is Role.OTHER for placement in placements.values()) and not (found.is_named or known):
                plan.other_files += 1
                return
            found.path.encode()
            likeliest, placement = next(iter(placements.items()))
            is_compressed = placement.role is Role.LOG and likeliest.is_compressed(found.path)
            with open_content(found.path, is_compressed=is_compressed) as file:
                task = self._task(
                    file, found._replace(size=size_of(file)) if is_compressed else found, placements, known
                )
            plan.tasks.append(task)
            cursor = task.cursor
        if cursor.is_log:
            plan.logs.add(found.path)

    def _task(self, file: BinaryIO, found: Found, placements: Placements, known: Cursor | None) -> Task:
        replaces = None
        if known and self._continues(file, found, known):
            cursor = known
        elif moved := self._moved_here(file, found, placements):
            cursor, replaces = moved, known
        else:
            cursor, replaces = self._new_cursor(file, found, placements), known
        if cursor.is_log and cursor.revision and cursor.offset == 0:
            # It was taken for a log before its first line was finished.
            fresh = self._new_cursor(file, found, placements)
            if not cursor.size:
                cursor = fresh._replace(file_id=cursor.file_id, version=cursor.version, revision=cursor.revision)
            elif (fresh.is_log, fresh.client) != (True, cursor.client):
                cursor, replaces = fresh, cursor
        if replaces:
            cursor = cursor._replace(version=max(cursor.version, replaces.version + 1))
        needs_opening = (self._exclude and not cursor.cwd) or (self._forgotten.has_sessions and not cursor.session_id)
        if cursor.is_log and needs_opening:
            opening = read_opening(file, client_named(cursor.client))
            cursor = cursor._replace(session_id=cursor.session_id or opening.session_id, cwd=opening.cwd)
        cursor = cursor._replace(mtime_ns=found.mtime_ns)
        return Task(cursor, found.size, fingerprint_of(file, found.size), self._forgotten.masks, replaces)

    def _continues(self, file: BinaryIO, found: Found, cursor: Cursor) -> bool:
        """Whether the file still begins with all the bytes stored. A side file that changed in any way is a new one."""
        if found.size < cursor.size or (found.size > cursor.size and not cursor.is_log):
            return False
        masks = self._forgotten.masks.of_file(cursor)

        def checksum(masked_from: int) -> int:
            plain = Masks().pieces(file, cursor, 0, masked_from, found.size)
            pieces = chain(plain, masks.pieces(file, cursor, masked_from, cursor.size, found.size))
            return reduce(lambda sum_so_far, piece: zlib.crc32(piece, sum_so_far), pieces, 0)

        # Masking is slow, and most logs hold nothing to mask. Only an unfinished line may have been masked in advance.
        return checksum(cursor.offset) == cursor.checksum or (bool(masks) and checksum(0) == cursor.checksum)

    def _new_cursor(self, file: BinaryIO, found: Found, placements: Placements) -> Cursor:
        client, is_log = _identify(file, placements)
        _, session_id, relative_path = placements[client]
        return Cursor(new_file_id(), self._source, found.path, relative_path, is_log, session_id, client=client.name)

    def _moved_here(self, file: BinaryIO, found: Found, placements: Placements) -> Cursor | None:
        namesakes = self._by_name[plain_name(found.path)]
        for cursor in namesakes:
            placement = placements.get(client_named(cursor.client))
            if not (placement and cursor.size and placement.session_id in (None, cursor.session_id)):
                continue
            if _has_gone(cursor.path) and self._continues(file, found, cursor):
                namesakes.remove(cursor)
                return cursor._replace(path=found.path, relative_path=placement.relative_path)
        return None


def _with_plain_cwd(file: Cursor) -> Cursor:
    client = client_named(file.client)
    if is_masked(file.cwd):
        with suppress(OSError), open_content(file.path, is_compressed=client.is_compressed(file.path)) as content:
            return file._replace(cwd=read_opening(content, client).cwd or file.cwd)
    return file


def _with_masked_cwd(task: Task) -> Task:
    """The opening was read from the file as it is."""
    return task._replace(cursor=task.cursor._replace(cwd=task.masks.over_text(task.cursor.cwd))) if task.masks else task


def _is_loaded(found: Found, known: Cursor) -> bool:
    if known.mtime_ns != found.mtime_ns:
        return False
    return known.size == found.size or (known.is_log and client_named(known.client).is_compressed(found.path))


def _has_gone(path: str) -> bool:
    return not os.path.lexists(native(on_disk_at(path)))


def _placements(found: Found) -> Placements:
    clients = [CLIENTS[found.client]] if found.client else reversed(CLIENTS.values())
    answers = [(client, client.place_of(found.seen_at, found.root)) for client in clients]
    return dict(sorted(answers, key=lambda answer: -answer[1].role))


def _identify(file: BinaryIO, placements: Placements) -> tuple[Client, bool]:
    """Whose file it is, and whether it is a log or a side file. Anything else raises."""
    likeliest, (role, _, _) = next(iter(placements.items()))
    if role is Role.SIDE:
        return likeliest, False
    try:
        return author_of(file, [likeliest] if role is Role.LOG_OR_SIDE else placements) or likeliest, True
    except NotALogError:
        if role is not Role.LOG_OR_SIDE:
            raise
        return likeliest, False
