"""The prices and aliases of a warehouse. Commands, shells, Python and exports all get them from here."""

from ccetl.base.errors import CcetlError
from ccetl.model.pricing.table import PriceTable, price_table
from ccetl.model.query import base_views
from ccetl.store.folder import WarehouseFolder

SETTINGS_VIEWS = ("stored.prices", "stored.aliases")


def prices_of(warehouse: WarehouseFolder) -> PriceTable:
    return price_table(warehouse.prices, warehouse.config().price_factor)


def settings_view(name: str, warehouse: WarehouseFolder, *, is_strict: bool = True) -> str:
    """A bad row in prices.csv is an error. Where that would keep a sync from finishing, the row is left out."""
    if name == "stored.aliases":
        return base_views.aliases(warehouse.config().repositories)
    prices = prices_of(warehouse)
    if prices.problems and is_strict:
        raise CcetlError("\n".join(prices.problems))
    return base_views.prices(prices)
