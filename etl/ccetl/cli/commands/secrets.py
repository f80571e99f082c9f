"""`ccetl secrets`."""

from ccetl.base.wording import counted
from ccetl.cli.options import FormatOption, TimezoneOption, WarehouseOption, open_database
from ccetl.cli.output.rows import Format, print_rows
from ccetl.cli.output.terminal import note


def secrets(
    output: FormatOption = Format.TABLE, timezone: TimezoneOption = None, warehouse: WarehouseOption = None
) -> None:
    """List the keys, tokens and passwords in everything stored. None is printed, and none is tried.

    Example: ccetl secrets
    """
    from ccetl.archive.secrets.listing import COLUMNS, list_secrets
    from ccetl.archive.stored_bytes import StoredBytes

    with open_database(warehouse, {"timezone": timezone}) as database:
        stored = StoredBytes(database.warehouse.generation())
        rows = list_secrets(database, stored)
    if rows or output is not Format.TABLE:
        print_rows(COLUMNS, [list(row.values()) for row in rows], output)
    if rows:
        note(f"Found {counted(len(rows), 'secret')}. Revoke each one that is real, since it has left this machine.")
        note("Then take it out of the warehouse: ccetl forget --secret ID")
    stored.check()  # A search that damage cut short must not pass for a whole one.
    if not rows:
        note("No key, token or password was found. For one of a shape that no rule knows: ccetl forget --text")
