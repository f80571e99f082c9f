"""How ccetl opens DuckDB, and what becomes of its errors."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb

from ccetl.base.errors import NO_ROOM, CcetlError

NO_NETWORK: dict[str, Any] = {"autoinstall_known_extensions": False}


def connect(spill: Path, file: Path | None = None) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(file or ":memory:", config={**NO_NETWORK, "temp_directory": str(spill)})
    with suppress(duckdb.InvalidInputException):  # A notebook without ipywidgets has no bar, and refuses the setting.
        connection.execute("set enable_progress_bar = false")
    return connection.execute("set parquet_metadata_cache = true")


def streamed(result: duckdb.DuckDBPyConnection) -> Iterator[tuple[Any, ...]]:
    with duckdb_errors():
        while rows := result.fetchmany(2048):
            yield from rows


@contextmanager
def duckdb_errors() -> Iterator[None]:
    try:
        yield
    except duckdb.InterruptException as error:
        raise KeyboardInterrupt from error
    except (duckdb.Error, OverflowError) as error:
        raise no_room_behind(error) or CcetlError(str(error)) from error
    except RuntimeError as error:
        # This is how DuckDB passes on a Ctrl-C.
        if str(error) == "Query interrupted":
            raise KeyboardInterrupt from error
        raise


def no_room_behind(error: Exception) -> OSError | None:
    """DuckDB gives the system's reason only in words, and at times inside JSON."""
    for code in NO_ROOM:
        if found := re.search(rf'file \\?"(.+?)\\?": {re.escape(os.strerror(code))}', str(error)):
            return OSError(code, os.strerror(code), found[1])
    return None
