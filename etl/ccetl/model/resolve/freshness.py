"""What the cache lacks. An idle sync and every query ask this, so it does without duckdb."""

from dataclasses import dataclass
from functools import cache

from xxhash import xxh3_128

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


def backlog_of(generation: Generation, cache: Cache) -> Backlog:
    commit = cache.latest()  # First, so that a sync that commits meanwhile can only make it look stale.
    stored = stored_batches(generation)
    fault = _fault(cache, commit, stored)
    base = None if fault else commit
    return Backlog(base, fault, stored, [_batch(name) for name in stored if not base or name not in base.batches])


@cache
def recipe() -> str:
    digest = xxh3_128()
    for name, step in resolve_steps().items():
        digest.update(f"{name}\0{step.source}\0".encode())
    return digest.hexdigest()


def _fault(cache: Cache, commit: Commit | None, stored: dict[str, int]) -> str | None:
    if commit is None:
        return "is missing or unreadable"
    if commit.recipe != recipe():
        return "was made by another version of ccetl"
    if not cache.is_intact(commit):
        return "is damaged"
    # A batch may have gone into a wider one, which is then pending.
    merged = [_batch(name) for name in stored if name not in commit.batches]
    for name, digest in commit.batches.items():
        if stored.get(name) != digest and not cover_of(_batch(name), merged):
            return "was made from other stored batches"
    return None


def _batch(name: str) -> Batch:
    return Batch(*map(int, name.split("-")))
