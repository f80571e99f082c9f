"""The prices, aliases and clients of a warehouse. Commands, shells, Python and exports all get them from here."""

from ccetl.base.errors import CcetlError
from ccetl.model.pricing.table import PriceTable, price_table
from ccetl.model.query import base_views
from ccetl.store.folder import WarehouseFolder

SETTINGS_VIEWS = ("stored.prices", "stored.aliases", "stored.clients")


def prices_of(warehouse: WarehouseFolder) -> PriceTable:
    return price_table(warehouse.prices, warehouse.config().price_factor)


def has_own_prices(warehouse: WarehouseFolder) -> bool:
    """A sheet that cannot be read counts, so that it is an error and is not passed over."""
    if warehouse.config().price_factor == 1 and not warehouse.prices.exists():
        return False
    prices = prices_of(warehouse)
    return bool(prices.problems) or any(rate.is_own for rate in prices.rates)


def settings_view(name: str, warehouse: WarehouseFolder, *, is_strict: bool = True) -> str:
    """A bad row in prices.csv is an error. Where that would keep a sync from finishing, the row is left out."""
    if name == "stored.clients":
        return base_views.clients()
    if name == "stored.aliases":
        return base_views.aliases(warehouse.config().repositories)
    prices = prices_of(warehouse)
    if prices.problems and is_strict:
        raise CcetlError("\n".join(prices.problems))
    return base_views.prices(prices)
