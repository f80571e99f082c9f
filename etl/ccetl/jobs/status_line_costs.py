"""Leaves today's cost in a small file after a sync, so that the status line need open no database."""

from contextlib import suppress

import orjson

from ccetl.base.errors import CcetlError
from ccetl.base.sql_files import sql_text
from ccetl.store import disk
from ccetl.store.folder import WarehouseFolder
from ccetl.store.location import recent_costs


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
            disk.overwrite(path, orjson.dumps({"stamp": stamp, "days": _days(warehouse)}))
        except CcetlError:  # Such as a broken prices.csv, of which the sync has warned.
            disk.delete(path)
    return True


def _stamp(warehouse: WarehouseFolder) -> list[object]:
    """Changes whenever the costs could, so that an idle sync asks nothing."""
    generation = warehouse.generation()
    settings = [path.stat().st_mtime_ns for path in (warehouse.prices, warehouse.root / "config.toml") if path.exists()]
    return [generation.root.name, generation.live_batches()[-1].last, *settings]


def _days(warehouse: WarehouseFolder) -> list[dict[str, object]]:
    from ccetl.jobs.reading import open_database

    with open_database(warehouse, {"since": "today"}, warn=lambda message: None) as database:
        return database.rows(sql_text("commands/statusline/costs"))
