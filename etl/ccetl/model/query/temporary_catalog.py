"""A catalog for one shell, made while another program has `ccetl.duckdb` open."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from ccetl.base.errors import Warn
from ccetl.model.query.catalog_views import install_views, new_catalog
from ccetl.model.query.engine import NO_NETWORK, duckdb_errors
from ccetl.store.folder import WarehouseFolder


@contextmanager
def temporary_catalog(warehouse: WarehouseFolder, warn: Warn) -> Iterator[Path]:
    with TemporaryDirectory(prefix="ccetl-") as folder:
        path = Path(folder, warehouse.catalog.name)
        with duckdb_errors():
            new_catalog(path, warehouse)
            with duckdb.connect(path, config=NO_NETWORK) as connection:
                _, problems = install_views(connection, warehouse, [])
        for problem in problems:
            warn(problem)
        yield path


def can_be_read(catalog: Path) -> bool:
    """Any number of programs can have it open, as long as all of them only read."""
    try:
        duckdb.connect(catalog, read_only=True, config=NO_NETWORK).close()
    except duckdb.Error:
        return False
    return True
