"""The tables of one commit of a warehouse, as the views beneath the library."""

from ccetl.base.errors import CcetlError
from ccetl.model.query import base_views
from ccetl.model.query.library import cached_tables
from ccetl.model.query.settings_views import SETTINGS_VIEWS, settings_view
from ccetl.model.query.versions import cache_in
from ccetl.store.cache import Cache
from ccetl.store.folder import WarehouseFolder
from ccetl.store.generation import SCHEMA_BATCH, TABLES


class CommitTables:
    """Whoever makes one has seen to it that the cache is sound."""

    def __init__(self, warehouse: WarehouseFolder, cache: Cache | None = None) -> None:
        self._warehouse, self._generation = warehouse, warehouse.generation()
        self._cache = cache or cache_in(self._generation.root)
        # The cache comes first, so that the stored rows are all there that it points to.
        self._resolved = self._cache.latest()
        self._parts = {batch: self._generation.parts_of(batch) for batch in self._generation.live_batches()}
        self._checked: set[str] = set()
        self.names = [f"stored.{table}" for table in (*TABLES, "prices", "aliases", "clients", "runs")]
        cached = [*cached_tables(), "members"] if self._cache.has_every_table else ["calls"]
        self.names += [f"resolved.{table}" for table in cached]

    def sql(self, name: str) -> str:
        schema, _, table = name.partition(".")
        if schema == "resolved":
            if not self._resolved:
                raise CcetlError(f"{self._cache.root} has just been replaced. Ask again.")
            if not self._cache.has_every_table:
                return base_views.of_spending(self._cache, self._resolved.segments)
            return base_views.of_segments(table, self._cache, self._resolved.segments, keep_family=table == "members")
        if table == "runs":
            return base_views.syncs(self._warehouse.sync_log)
        if name in SETTINGS_VIEWS:
            return settings_view(name, self._warehouse)
        batches = [batch for batch, parts in self._parts.items() if table in parts and batch != SCHEMA_BATCH]
        paths = [self._generation.part(table, batch) for batch in batches or [SCHEMA_BATCH]]
        if table not in self._checked:  # DuckDB does not look at a page's checksum.
            for batch in batches or [SCHEMA_BATCH]:
                self._parts[batch][table].check(self._generation.part(table, batch))
            self._checked.add(table)
        return base_views.of_parts(table, paths)
