"""Brings the cache up to date: resolves the families that new rows touch, and merges small segments."""

import secrets
from collections import defaultdict, deque
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import duckdb

from ccetl.model.pricing.table import price_table
from ccetl.model.query import base_views
from ccetl.model.query.engine import duckdb_errors
from ccetl.model.query.library import resolve_queries, shipped_views
from ccetl.model.resolve.families import Member, bytes_in, connected
from ccetl.model.resolve.freshness import Backlog
from ccetl.model.resolve.news import News
from ccetl.model.resolve.resolver import Resolver, write_part
from ccetl.store import disk
from ccetl.store.cache import Cache, Manifest, Segment
from ccetl.store.generation import Batch, Generation

# At most this much of new files is taken at a time, to bound the memory. A larger family is still resolved whole.
ROUND_BYTES = 1200 << 20
ROUND_LINES = 500_000
MANY_SMALL_SEGMENTS = 8
SMALL_SEGMENT_BYTES = 1 << 20
_FAMILIES_IN_A_SEGMENT = 1 << 24
_MEMBER_COLUMNS = {"file_id": "bigint", "size": "bigint", "batches": "bigint[]", "family": "bigint"}


def resolve(generation: Generation, cache: Cache, backlog: Backlog, scratch: Path, news: News | None = None) -> None:
    base, pending = backlog.base, backlog.pending
    if base is None:
        cache.clear()
    elif base.engine != duckdb.__version__:
        base, pending = None, generation.live_batches()
    resolver = Resolver(generation, cache, base.steps if base else None, scratch / f"spill-{secrets.token_hex(4)}")
    job = _Job(resolver, cache, scratch, base.segments if base else [], news)
    with duckdb_errors(), resolver.connection:
        files = _files_in(generation, pending)
        job.resolve(files, _round_bytes(generation, pending, files))
        job.compact()
    cache.commit(Manifest(duckdb.__version__, resolver.plan, backlog.stored, job.segments))
    if news:
        for responses, tool_calls, unpriced_models in job.counts.values():
            news.responses += responses
            news.tool_calls += tool_calls
            news.unpriced_models.update(unpriced_models)


class _Job:
    def __init__(
        self, resolver: Resolver, cache: Cache, scratch: Path, segments: list[Segment], news: News | None
    ) -> None:
        self.segments = segments
        # The news of each family apart, so that one that is resolved twice counts once.
        self.counts: dict[int, tuple[int, int, list[str]]] = {}
        self._resolver, self._cache, self._scratch, self._news = resolver, cache, scratch, news
        self._queries = resolve_queries()

    def resolve(self, files: list[Member], round_bytes: int) -> None:
        """There is always one round, since even an empty cache needs a part for each table."""
        waiting, budget = deque(self._in_groups(files, round_bytes)), round_bytes
        while waiting or not self.segments:
            taken: dict[int, Member] = {}
            size = 0
            while waiting and (not taken or size + bytes_in(waiting[0]) <= budget):
                size += bytes_in(waiting[0])
                taken |= {file.file_id: file for file in waiting.popleft()}
            budget = self._next_budget(round_bytes, self._round(taken) - size)

    def _in_groups(self, files: list[Member], round_bytes: int) -> Iterable[list[Member]]:
        """A family that is spread over several rounds is resolved again in each, so likely ones are kept together."""
        if bytes_in(files) <= round_bytes:
            return [files]
        self._resolver.open_stored(files, ("files", "threads", "agent_events"))
        numbers = connected((file.file_id for file in files), self._resolver.rows(self._queries["likely_relatives"]))
        groups = defaultdict(list)
        for file in files:
            groups[numbers[file.file_id]].append(file)
        return groups.values()

    def _next_budget(self, round_bytes: int, repeated_bytes: int) -> int:
        """A family that keeps growing would otherwise be resolved again for each round, in quadratic time."""
        return max(round_bytes, repeated_bytes // 4)

    def compact(self) -> None:
        small = [segment for segment in self._own_segments() if _size_of(segment) < SMALL_SEGMENT_BYTES]
        if len(small) >= MANY_SMALL_SEGMENTS:
            self._merge(small)
        for segment in self._own_segments():
            if _size_of(segment) >= SMALL_SEGMENT_BYTES and segment.superseded_log_bytes * 2 > segment.log_bytes:
                self._merge([segment])

    def _own_segments(self) -> list[Segment]:
        """The spending cache leaves the segments of the full cache as they are."""
        return [segment for segment in self.segments if segment.has_every_table == self._cache.has_every_table]

    def _round(self, files: dict[int, Member]) -> int:
        """Returns the size of all the files that had to be resolved."""
        resolver = self._resolver
        files = _joined(files, self._supersede(resolver.earlier_families(files.values(), self.segments)))
        resolver.link(files.values())
        # A cached family has no link to any other, so the relatives cannot lead to further ones.
        if relatives := self._supersede(resolver.linked_families(self.segments)):
            files = _joined(files, relatives)
            resolver.link(files.values())
        name = self._cache.next_name()
        numbers = connected(files, resolver.rows(self._queries["linked_files"]))
        first = int(name) * _FAMILIES_IN_A_SEGMENT
        rows = ((file_id, size, sorted(batches), first + numbers[file_id]) for file_id, size, batches in files.values())
        resolver.put("members", _MEMBER_COLUMNS, rows)
        size, draft = bytes_in(files.values()), self._new_draft()
        parts = resolver.resolve(draft) | {"members": write_part(resolver.connection, draft, "members", "from members")}
        self._count_news()
        # The first segment gives each table its columns. Most tables of a small one are empty, and need no file.
        for table in [table for table, part in parts.items() if not part.rows] if self._own_segments() else ():
            disk.delete(draft / f"{table}.parquet")
            del parts[table]
        self._add(draft, Segment(name, parts, size, self._cache.has_every_table))
        return size

    def _supersede(self, families: list[Any]) -> list[Member]:
        """Marks cached families as replaced, and returns their files."""
        by_name = {segment.name: segment for segment in self.segments}
        relatives = []
        for name, family, members in families:
            files = [Member(file["file_id"], file["size"], frozenset(file["batches"])) for file in members]
            by_name[name].superseded.append(family)
            by_name[name].superseded_log_bytes += bytes_in(files)
            self.counts.pop(family, None)
            relatives += files
        return relatives

    def _count_news(self) -> None:
        if not self._news or not self._news.start_offsets:
            return
        resolver = self._resolver
        resolver.put("new_bytes", {"file_id": "bigint", "start_offset": "bigint"}, self._news.start_offsets.items())
        views = {"stored.prices": base_views.prices(price_table(self._news.own_prices))}
        for name, sql in (views | {"_priced_calls": shipped_views()["_priced_calls"].sql}).items():
            resolver.connection.execute(f"create or replace view {name} with (defer_binding) as {sql}")
        self.counts |= {family: tuple(counts) for family, *counts in resolver.rows(self._queries["news"])}

    def _merge(self, segments: list[Segment]) -> None:
        tables = sorted({table for segment in segments for table in segment.parts})
        self._resolver.open_cached(segments, tables)
        size = sum(segment.log_bytes - segment.superseded_log_bytes for segment in segments)
        draft = self._new_draft()
        query = "select * exclude (segment) from cached.{}"
        parts = {table: write_part(self._resolver.connection, draft, table, query.format(table)) for table in tables}
        self._add(draft, Segment(self._cache.next_name(), parts, size, self._cache.has_every_table))
        self.segments = [segment for segment in self.segments if segment not in segments]

    def _new_draft(self) -> Path:
        draft = self._scratch / f"segment-{secrets.token_hex(4)}"
        disk.make_folder(draft)
        return draft

    def _add(self, draft: Path, segment: Segment) -> None:
        self._cache.add(draft, segment)
        self.segments.append(segment)


def _joined(files: dict[int, Member], more: list[Member]) -> dict[int, Member]:
    return files | {file.file_id: file.joined(files.get(file.file_id)) for file in more}


def _files_in(generation: Generation, batches: list[Batch]) -> list[Member]:
    """By path, so that a session and its forks are seldom in two rounds."""
    files: dict[int, Member] = {}
    paths: dict[int, str] = {}
    for batch in batches:
        for cursor in generation.cursors_of(batch):
            member = Member(cursor.file_id, cursor.size, frozenset({batch.first}))
            files[cursor.file_id], paths[cursor.file_id] = member.joined(files.get(cursor.file_id)), cursor.path
    return sorted(files.values(), key=lambda file: paths[file.file_id])


def _round_bytes(generation: Generation, batches: list[Batch], files: list[Member]) -> int:
    """The steps read little text, so logs of short lines need more memory for their size."""
    lines = sum(part.rows for batch in batches if (part := generation.parts_of(batch).get("events")))
    size = bytes_in(files)
    if size <= ROUND_BYTES and lines <= ROUND_LINES:
        return ROUND_BYTES
    # A backlog of many rounds holds memory of its own, so each gets less.
    return min(ROUND_BYTES, size * ROUND_LINES // max(lines, 1)) // 2


def _size_of(segment: Segment) -> int:
    return sum(part.bytes for part in segment.parts.values())
