"""What the cache lacks. An idle sync and every query ask this, so it does without duckdb."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from ccetl.model.query.versions import cache_in
from ccetl.store.cache import Cache, Manifest, stored_batches
from ccetl.store.generation import Batch, Generation, cover_of


@dataclass(frozen=True)
class Backlog:
    """The stored batches that a cache does not cover yet. It is false if there are none."""

    base: Manifest | None  # What can be built on.
    fault: str | None  # Why nothing can, as the end of a sentence about the cache.
    stored: dict[str, int]
    pending: list[Batch]

    def __bool__(self) -> bool:
        return bool(self.pending)

    def still_holds(self, generation: Generation, cache: Cache) -> bool:
        """Quicker than making it again, which reads the whole cache."""
        return self.base is not None and self.base == cache.latest() and self.stored == stored_batches(generation)


def backlog_of(generation: Generation, cache: Cache) -> Backlog:
    manifest = cache.latest()  # First, so that a sync that commits meanwhile can only make it look stale.
    stored = stored_batches(generation)
    fault = _fault(cache, manifest, stored)
    base = None if fault else manifest
    return Backlog(base, fault, stored, [_batch(name) for name in stored if not base or name not in base.batches])


@contextmanager
def following_merges(generation: Generation) -> Iterator[None]:
    """Batches that are merged meanwhile keep their rows, so a cache that covered them all covers the merged one."""
    before = stored_batches(generation)
    yield
    after = stored_batches(generation)
    for cache in (cache_in(generation.root), cache_in(generation.root, only_spending=True)):
        if not (manifest := cache.latest()):
            continue
        batches = dict(manifest.batches)
        for wide in after.keys() - before.keys():
            inside = {name: digest for name, digest in before.items() if _batch(wide).covers(_batch(name))}
            if inside.items() <= batches.items():
                batches = {name: digest for name, digest in batches.items() if name not in inside} | {wide: after[wide]}
        if batches != manifest.batches:
            cache.commit(replace(manifest, batches=batches))


def _fault(cache: Cache, manifest: Manifest | None, stored: dict[str, int]) -> str | None:
    if manifest is None:
        return "is missing or unreadable"
    lookups = () if manifest.batches == stored else ("links", "members")
    if not cache.is_intact(manifest.segments, None if cache.has_every_table else ("calls", "spending", *lookups)):
        return "is damaged"
    # A batch may have gone into a wider one, which is then pending.
    merged = [_batch(name) for name in stored if name not in manifest.batches]
    for name, digest in manifest.batches.items():
        if stored.get(name) != digest and not cover_of(_batch(name), merged):
            return "was made from other stored batches"
    return None


def _batch(name: str) -> Batch:
    return Batch(*map(int, name.split("-")))
