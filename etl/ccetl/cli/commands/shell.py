"""`ccetl shell`."""

import os
import shutil
import signal
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

from typer import Exit

from ccetl.base.errors import CcetlError, message_of
from ccetl.cli.options import FromOption, TimezoneOption, WarehouseOption, open_database
from ccetl.cli.output.terminal import warn
from ccetl.model.query.catalog import is_catalog_open
from ccetl.model.query.library import all_views
from ccetl.model.query.quoting import literal
from ccetl.store.folder import WarehouseFolder
from ccetl.store.locking import BusyError


def shell(timezone: TimezoneOption = None, exports: FromOption = None, warehouse: WarehouseOption = None) -> None:
    """Open the duckdb shell on the views.

    Example: ccetl shell
    """
    program = _find_duckdb()
    if exports is not None:
        from ccetl.share.team.database import TeamDatabase

        home = WarehouseFolder.at(warehouse)
        views = all_views(home.own_views)
        team = TeamDatabase(exports, home, {"timezone": timezone}, warn, views, is_lasting=True, is_on_disk=True)
        with team.scratch:
            team.prepare("show tables")
            zone = team.timezone
            team.connection.close()
            _run(program, zone, str(team.file))
    with open_database(warehouse, {"timezone": timezone}) as database:
        home, zone = database.warehouse, database.timezone
    with _catalog_arguments(home) as arguments:
        _run(program, zone, *arguments)


def _run(program: str, zone: str, *arguments: str) -> NoReturn:
    # In the shell Ctrl-C stops a query, and must not stop the program that waits for it.
    handler = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        status = subprocess.call([program, "-cmd", f"set timezone = {literal(zone)}", *arguments])
    finally:
        signal.signal(signal.SIGINT, handler)
    raise Exit(1 if status else 0)


def _find_duckdb() -> str:
    """pipx and uv put only ccetl itself on PATH, so the extra's duckdb is looked for beside Python first."""
    beside_python = os.pathsep.join([str(Path(sys.executable).parent), sysconfig.get_path("scripts")])
    if found := shutil.which("duckdb", path=beside_python) or shutil.which("duckdb"):
        return found
    raise CcetlError(
        "The duckdb shell is not installed. Install ccetl with its extra, as 'ccetl[shell]', "
        "or run `pip install duckdb-cli`. `ccetl sql` works without it."
    )


@contextmanager
def _catalog_arguments(home: WarehouseFolder) -> Iterator[list[str]]:
    """What the shell is to open: the catalog, up to date, or a temporary one while another program holds that."""
    from ccetl.model.query.temporary_catalog import can_be_read, temporary_catalog

    if (flags := _refresh(home)) is not None:
        yield [*flags, str(home.catalog)]
        return
    is_readable = can_be_read(home.catalog)
    warn(
        f"Another program is using {home.catalog}, so this shell has a temporary catalog. It has the same views and "
        "data, but whatever you create in it is lost when you leave. Tables of your own are "
        + ("read-only, as saved.NAME." if is_readable else "not in it.")
    )
    with temporary_catalog(home, warn) as path:
        yield [*(["-cmd", f"attach {literal(str(home.catalog))} as saved (read_only)"] * is_readable), str(path)]


def _refresh(home: WarehouseFolder) -> list[str] | None:
    """Returns the flags that the shell needs to open the catalog, or None if it cannot."""
    from ccetl.jobs.writing import writing

    if home.temporary:
        return None
    try:
        with writing(home, warn, waits=False) as writer:
            if is_catalog_open(home):
                return None
            writer.publish()
        return []
    except BusyError:  # A sync that is running may need the catalog.
        return None
    except OSError as error:
        warn(f"The views may be out of date. {message_of(error)}")
        return ["-readonly"]
