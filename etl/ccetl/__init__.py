"""Load Claude Code's logs into Parquet, and query them with DuckDB. What this module does not export is internal."""

from ccetl.base.errors import CcetlError, UsageError

TYPE_CHECKING = False  # Every command and worker runs this file, and `typing` is slow to import.
if TYPE_CHECKING:
    from ccetl.exports import Exports
    from ccetl.warehouse import ExportSummary, Filters, SyncError, SyncSummary, Warehouse

__all__ = ["CcetlError", "ExportSummary", "Exports", "Filters", "SyncError", "SyncSummary", "UsageError", "Warehouse"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'ccetl' has no attribute '{name}'")
        from importlib import import_module

        return getattr(import_module("ccetl.exports" if name == "Exports" else "ccetl.warehouse"), name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
