"""Leaves the recent costs and the budget in a small file after a sync, so the status line opens no database."""

from contextlib import suppress

import orjson

from ccetl.base.errors import CcetlError
from ccetl.base.sql_files import sql_text
from ccetl.model.query.versions import library_version
from ccetl.store import disk
from ccetl.store.folder import WarehouseFolder
from ccetl.store.location import config_time, recent_costs


def leave_costs(warehouse: WarehouseFolder) -> bool:
    """Returns whether the costs may have changed since the last time.

    The file's own time says when the last sync ended. A failure costs the status line one figure, and no more.
    """
    path = recent_costs(warehouse.root)
    with suppress(OSError):
        try:
            stamp = _stamp(warehouse)
            if path.exists() and path.read_bytes().startswith(orjson.dumps({"stamp": stamp})[:-1]):
                path.touch()
                return False
            disk.make_folder(path.parent)
            disk.overwrite(path, orjson.dumps({"stamp": stamp, **_recent(warehouse)}))
        except CcetlError:  # Such as a broken prices.csv, of which the sync has warned.
            disk.delete(path)
    return True


def _stamp(warehouse: WarehouseFolder) -> list[object]:
    """Changes whenever the costs could, so that an idle sync asks nothing."""
    generation = warehouse.generation()
    settings = [path.stat().st_mtime_ns for path in (warehouse.prices, warehouse.root / "config.toml") if path.exists()]
    return [library_version(), generation.root.name, generation.live_batches()[-1].last, *settings]


def _recent(warehouse: WarehouseFolder) -> dict[str, object]:
    from ccetl.jobs.reading import open_database

    with open_database(warehouse, {}, warn=lambda message: None, only_spending=True) as database:
        costs = database.rows(sql_text("commands/statusline/costs"))
    changed_at, config = config_time(warehouse.root), warehouse.config()
    settings = {"config_time": changed_at, "budget": config.budget._asdict(), "price_factor": config.price_factor}
    return {"costs": costs, "settings": settings}
