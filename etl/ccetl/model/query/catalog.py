"""`ccetl.duckdb`, which the duckdb shell opens. It holds the library's views, and whatever the user adds."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from xxhash import xxh3_128

from ccetl.base.errors import CcetlError
from ccetl.model.pricing.table import LIST_PRICES
from ccetl.model.query.library import own_views
from ccetl.model.query.versions import library_version, resolve_version
from ccetl.store import disk
from ccetl.store.folder import WarehouseFolder

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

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


class DamagedCatalogError(CcetlError):
    def __init__(self, catalog: Path) -> None:
        super().__init__(f"{catalog} is damaged. It holds none of the logs, and `ccetl sync` makes a new one.")


def refresh_catalog(warehouse: WarehouseFolder) -> list[str]:
    """Bring the views up to date, in place. Returns what is wrong with the user's own views and prices.

    The cache must be up to date, since a view can be created only over files that exist.
    """
    stamp, saved = _stamp(warehouse), warehouse.hints().catalog
    known = list(saved["problems"]) if saved and saved["stamp"] == stamp else None
    if known is not None and _is_as_left(warehouse):
        return known
    remarks = []
    try:
        try:
            installed, problems = _install(warehouse, saved["views"] if saved else [])
        except DamagedCatalogError:
            remarks = _set_aside(warehouse)
            installed, problems = _install(warehouse, [])
    except CatalogBusyError:
        if known is None:
            raise
        return known  # A file that a shell has open is sound.
    warehouse.hint(
        catalog={"stamp": stamp, "views": installed, "problems": problems}, catalog_file=_signature(warehouse)
    )
    return remarks + problems


def is_catalog_open(warehouse: WarehouseFolder) -> bool:
    """Whether a shell or another program has it open, and so may list and read any part at any moment."""
    try:
        with suppress(DamagedCatalogError), _explained(warehouse):
            if warehouse.catalog.exists():
                _connect(warehouse).close()
    except CatalogBusyError:
        return True
    return False


@contextmanager
def holding_catalog(warehouse: WarehouseFolder) -> Iterator[None]:
    """Keeps any shell out meanwhile. The catalog must have been refreshed."""
    with _explained(warehouse):
        connection = _connect(warehouse)
    with connection:
        yield


def catalog_damage(warehouse: WarehouseFolder, *, is_thorough: bool = False) -> str | None:
    """Unless `is_thorough`, a file whose size and time of change are as ccetl left them is taken to be sound."""
    if _signature(warehouse) is None or (_is_as_left(warehouse) and not is_thorough):
        return None
    try:
        with _explained(warehouse):
            _connect(warehouse, read_only=True).close()
    except DamagedCatalogError as error:
        return str(error)
    except CcetlError:
        pass  # It is in use, or the next sync will say what is wrong.
    return None


def _install(warehouse: WarehouseFolder, installed_before: list[str]) -> tuple[list[str], list[str]]:
    from ccetl.model.query.catalog_views import install_views, new_catalog

    with _explained(warehouse):
        if not warehouse.catalog.exists():
            draft = warehouse.root / f".{warehouse.catalog.name}.new"  # A half-written file could never be opened.
            disk.delete(draft)
            new_catalog(draft, warehouse)
            disk.delete(_log_of(warehouse))
            disk.rename(draft, warehouse.catalog)
            installed_before = []
        with _connect(warehouse) as connection:
            return install_views(connection, warehouse, installed_before)


def _set_aside(warehouse: WarehouseFolder) -> list[str]:
    """A damaged catalog is kept, unless it is empty, since it may hold the user's own tables. Returns what to say."""
    files = [path for path in (_log_of(warehouse), warehouse.catalog) if path.exists()]
    if not any(path.stat().st_size for path in files):
        disk.delete(warehouse.catalog)
        return []
    folder = warehouse.put_aside(files, warehouse.root)
    return [f"{warehouse.catalog} was damaged, and is made anew. Any tables of your own are in {folder}."]


@contextmanager
def _explained(warehouse: WarehouseFolder) -> Iterator[None]:
    import duckdb

    from ccetl.model.query.engine import no_room_behind

    try:
        yield
    except (duckdb.Error, UnicodeDecodeError) as error:
        if any(sign in str(error) for sign in _HELD_ELSEWHERE):
            raise CatalogBusyError(warehouse.catalog) from error
        if isinstance(error, UnicodeDecodeError) or any(sign in str(error) for sign in _BROKEN):
            raise DamagedCatalogError(warehouse.catalog) from error
        raise no_room_behind(error) or CcetlError(
            f"{error}\nMove {warehouse.catalog} away and sync again: it holds none of the logs."
        ) from error


def _connect(warehouse: WarehouseFolder, *, read_only: bool = False) -> "DuckDBPyConnection":
    import duckdb

    from ccetl.model.query.engine import NO_NETWORK

    return duckdb.connect(warehouse.catalog, read_only=read_only, config=NO_NETWORK)


def _log_of(warehouse: WarehouseFolder) -> Path:
    return warehouse.catalog.with_suffix(".duckdb.wal")


def _signature(warehouse: WarehouseFolder) -> list[int] | None:
    with suppress(FileNotFoundError):
        facts = warehouse.catalog.stat()
        return [facts.st_size, facts.st_mtime_ns]
    return None


def _is_as_left(warehouse: WarehouseFolder) -> bool:
    """Opening the file would take longer than a whole sync with nothing to do."""
    return (signature := _signature(warehouse)) is not None and signature == warehouse.hints().catalog_file


def _stamp(warehouse: WarehouseFolder) -> str:
    """A hash of all that the catalog is made from."""
    digest = xxh3_128(bytes(warehouse.generation().root))
    config = warehouse.config()
    digest.update(repr((library_version(), resolve_version(), config.price_factor, config.repositories)).encode())
    for path in (*(view.path for view in own_views(warehouse.own_views).values()), LIST_PRICES, warehouse.prices):
        if path.exists():
            digest.update(path.name.encode(errors="replace") + path.read_bytes())
    return digest.hexdigest()
