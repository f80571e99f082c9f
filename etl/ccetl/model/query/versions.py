"""Hashes of the shipped SQL, by which what was derived from it is known to be current."""

from functools import cache
from pathlib import Path

from xxhash import xxh3_64

from ccetl.base.sql_files import SQL
from ccetl.model.query import base_views
from ccetl.model.query.library import resolve_steps, shipped_views
from ccetl.store.cache import FOLDER, Cache, SpendingCache


def cache_in(generation_folder: Path, *, only_spending: bool = False) -> Cache:
    full = Cache(generation_folder / FOLDER / resolve_version())
    return SpendingCache(full) if only_spending else full


@cache
def resolve_version() -> str:
    """A hash of all that decides the resolved rows, apart from the stored lines."""
    digest = xxh3_64(base_views.clients().encode())
    for name, step in resolve_steps().items():
        digest.update(f"{name}\0{step.source}\0".encode())
    return digest.hexdigest()[:12]


@cache
def library_version() -> str:
    """A hash of all that the shipped views in a catalog are made from, this package's code included."""
    digest = xxh3_64()
    views, makers = (view.path for view in shipped_views().values()), sorted(Path(__file__).parent.glob("*.py"))
    for path in (*views, *makers, SQL / "macros.sql", SQL / "columns.txt"):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()
