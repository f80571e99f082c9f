"""DuckDB has dozens of errors for a damaged part, and most name no file. So the parts are asked instead."""

from collections.abc import Collection

import duckdb

from ccetl.store.folder import WarehouseFolder
from ccetl.store.generation import TABLES

_FAULTS_OF_THE_QUERY = (duckdb.ParserException, duckdb.BinderException, duckdb.CatalogException)


def blame_a_part(error: BaseException, warehouse: WarehouseFolder, views: Collection[str]) -> None:
    """Raises DamageError if a query failed while reading, and a part under one of its views has been altered."""
    cause, tables = error.__cause__ or error, [table for table in TABLES if f"stored.{table}" in views]
    # DuckDB's message can quote the damaged bytes, which Python then fails to decode.
    if not tables or not isinstance(cause, duckdb.Error | UnicodeError) or isinstance(cause, _FAULTS_OF_THE_QUERY):
        return
    generation = warehouse.generation()
    for batch in generation.live_batches():
        for table, size in generation.parts_of(batch).items():
            if table in tables:
                size.check(generation.part(table, batch))
