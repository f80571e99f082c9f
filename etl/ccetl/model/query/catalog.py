"""`ccetl.duckdb`, which the duckdb shell opens. It holds the library's views, and whatever the user adds."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from xxhash import xxh3_128

from ccetl.base.errors import CcetlError, Warn
from ccetl.base.sql_files import SQL
from ccetl.model.pricing.table import LIST_PRICES
from ccetl.model.query import base_views
from ccetl.model.query.library import own_views, shipped_views
from ccetl.store import disk
from ccetl.store.folder import WarehouseFolder

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# The oldest that has all we need, so that a 1.x shell can open the file.
_STORAGE_VERSION = "v1.0.0"
_HELD_ELSEWHERE = (
    "Could not set lock",
    "used by another process",
    "already open in",
    "Sharing violation",
    "different configuration",
)
_BROKEN = ("not a valid DuckDB database file", "Could not read enough bytes", "Corrupt database file")


class CatalogBusyError(CcetlError):
    def __init__(self, catalog: Path) -> None:
        super().__init__(f"Another program, such as the duckdb shell, has {catalog} open.")


def refresh_catalog(warehouse: WarehouseFolder) -> list[str]:
    """Bring the views up to date, in place. Returns what is wrong with the user's own views and prices."""
    stamp, saved = _stamp(warehouse), warehouse.state().catalog
    known = list(saved["problems"]) if saved and saved["stamp"] == stamp else None
    if known is not None and _is_as_left(warehouse):
        return known
    from ccetl.model.query.catalog_views import install_views

    remarks: list[str] = []
    try:
        with open_catalog(warehouse, remarks.append) as connection:
            installed, problems = install_views(connection, warehouse, saved["views"] if saved else [])
    except CatalogBusyError:
        if known is None:
            raise
        return known  # A file that a shell has open is sound.
    warehouse.remember(
        catalog={"stamp": stamp, "views": installed, "problems": problems}, catalog_file=_signature(warehouse)
    )
    return remarks + problems


def catalog_damage(warehouse: WarehouseFolder) -> str | None:
    if _signature(warehouse) is None or _is_as_left(warehouse):
        return None
    import duckdb

    try:
        duckdb.connect(warehouse.catalog, read_only=True).close()
    except duckdb.Error as error:
        if _is_broken(error):
            return f"{warehouse.catalog} is damaged. It holds none of the logs, and `ccetl sync` makes a new one."
    return None


@contextmanager
def open_catalog(warehouse: WarehouseFolder, warn: Warn) -> Iterator["DuckDBPyConnection"]:
    """A file that is damaged is set aside, since it may hold the user's own tables, and a new one takes its place."""
    import duckdb

    from ccetl.model.query.engine import no_room_behind

    try:
        try:
            connection = _connect(warehouse)
        except duckdb.Error as error:
            if not _is_broken(error):
                raise
            files = [path for path in (_log_of(warehouse), warehouse.catalog) if path.exists()]
            if any(path.stat().st_size for path in files):
                folder = warehouse.put_aside(files, warehouse.root)
                warn(f"{warehouse.catalog} was damaged, and is made anew. Any tables of your own are in {folder}.")
            disk.delete(warehouse.catalog)
            connection = _connect(warehouse)
    except duckdb.Error as error:
        if any(sign in str(error) for sign in _HELD_ELSEWHERE):
            raise CatalogBusyError(warehouse.catalog) from error
        raise no_room_behind(error) or CcetlError(
            f"{error}\nMove {warehouse.catalog} away and sync again: it holds none of the logs."
        ) from error
    try:
        with connection:
            yield connection
    except duckdb.Error as error:
        problem = f"Could not write {warehouse.catalog}: {error}\nNo log is lost."
        raise no_room_behind(error) or CcetlError(problem) from error


def _connect(warehouse: WarehouseFolder) -> "DuckDBPyConnection":
    import duckdb

    from ccetl.model.query.engine import NO_NETWORK, duckdb_errors

    if not warehouse.catalog.exists():
        # A file that a crash left half made could never be opened again.
        draft = warehouse.root / f".{warehouse.catalog.name}.new"
        disk.delete(draft)
        with duckdb_errors():
            duckdb.connect(draft, config={"storage_compatibility_version": _STORAGE_VERSION}).close()
        disk.delete(_log_of(warehouse))
        disk.rename(draft, warehouse.catalog)
    return duckdb.connect(warehouse.catalog, config=NO_NETWORK)


def _log_of(warehouse: WarehouseFolder) -> Path:
    return warehouse.catalog.with_suffix(".duckdb.wal")


def _is_broken(error: Exception) -> bool:
    return any(sign in str(error) for sign in _BROKEN)


def _signature(warehouse: WarehouseFolder) -> list[int] | None:
    with suppress(FileNotFoundError):
        facts = warehouse.catalog.stat()
        return [facts.st_size, facts.st_mtime_ns]
    return None


def _is_as_left(warehouse: WarehouseFolder) -> bool:
    """Opening the file would take longer than a whole sync with nothing to do."""
    return (signature := _signature(warehouse)) is not None and signature == warehouse.state().catalog_file


def _stamp(warehouse: WarehouseFolder) -> str:
    """A hash of all that the catalog is made from."""
    digest = xxh3_128(bytes(warehouse.generation().root))
    digest.update(base_views.clients().encode())
    digest.update(repr((warehouse.config().price_factor, warehouse.config().repositories)).encode())
    views = [*shipped_views().values(), *own_views(warehouse.own_views).values()]
    makers = sorted(Path(__file__).parent.glob("*.py"))
    shared = [SQL / "macros.sql", SQL / "columns.txt", LIST_PRICES, warehouse.prices]
    for path in (*(view.path for view in views), *makers, *shared):
        if path.exists():
            digest.update(path.name.encode(errors="replace") + path.read_bytes())
    return digest.hexdigest()
