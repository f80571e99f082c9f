"""What the cache lacks. An idle sync and every query ask this, so it does without duckdb."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache

from xxhash import xxh3_128

from ccetl.model.query import base_views
from ccetl.model.query.library import resolve_steps
from ccetl.store.cache import Cache, Commit, stored_batches
from ccetl.store.generation import Batch, Generation, cover_of


@dataclass(frozen=True)
class Backlog:
    base: Commit | None  # What can be built on.
    fault: str | None  # Why nothing can, as the end of a sentence about the cache.
    stored: dict[str, int]
    pending: list[Batch]

    def __bool__(self) -> bool:
        return bool(self.pending)

    def still_holds(self, generation: Generation, cache: Cache) -> bool:
        """Quicker than making it again, which reads the whole cache."""
        return self.base == cache.latest() and list(self.stored) == [batch.name for batch in generation.live_batches()]


def backlog_of(generation: Generation, cache: Cache) -> Backlog:
    commit = cache.latest()  # First, so that a sync that commits meanwhile can only make it look stale.
    stored = stored_batches(generation)
    fault = _fault(cache, commit, stored)
    base = None if fault else commit
    return Backlog(base, fault, stored, [_batch(name) for name in stored if not base or name not in base.batches])


@contextmanager
def following_merges(generation: Generation) -> Iterator[None]:
    """Merged batches hold the rows that they held apart, so a commit that covered those need not resolve them again."""
    before, cache = stored_batches(generation), Cache.of(generation)
    commits = [cache.latest(), Cache.of(generation, is_whole=False).latest()]
    yield
    after = stored_batches(generation)
    for commit in filter(None, commits[:1] if commits[0] == commits[1] else commits):
        batches = dict(commit.batches)
        for wide in after.keys() - before.keys():
            inside = {name: digest for name, digest in before.items() if _batch(wide).covers(_batch(name))}
            if inside.items() <= batches.items():
                batches = {name: digest for name, digest in batches.items() if name not in inside} | {wide: after[wide]}
        if batches != commit.batches:
            cache.commit(replace(commit, batches=batches))


@cache
def recipe() -> str:
    digest = xxh3_128(base_views.clients().encode())
    for name, step in resolve_steps().items():
        digest.update(f"{name}\0{step.source}\0".encode())
    return digest.hexdigest()


def _fault(cache: Cache, commit: Commit | None, stored: dict[str, int]) -> str | None:
    if commit is None:
        return "is missing or unreadable"
    if commit.recipe != recipe():
        return "was made by another version of ccetl"
    lookups = () if commit.batches == stored else ("links", "members")
    if not cache.is_intact(commit, None if cache.is_whole else ("calls", "spending", *lookups)):
        return "is damaged"
    # A batch may have gone into a wider one, which is then pending.
    merged = [_batch(name) for name in stored if name not in commit.batches]
    for name, digest in commit.batches.items():
        if stored.get(name) != digest and not cover_of(_batch(name), merged):
            return "was made from other stored batches"
    return None


def _batch(name: str) -> Batch:
    return Batch(*map(int, name.split("-")))
