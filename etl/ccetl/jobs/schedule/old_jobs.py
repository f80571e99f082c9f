"""ccetl 0.1 wrote the usual places of the day into its job, which then missed each folder that was made later."""

import os
import sys
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from ccetl.formats.registry import clients_read_unasked, usual_places
from ccetl.store.folder import WarehouseFolder


def lists_usual_places(arguments: Sequence[str]) -> bool:
    """Whether these are the arguments of such a job: `sync PATH... --warehouse DIR [--export DIR]`, all absolute."""
    paths = _paths(arguments)
    rest = arguments[1 + len(paths) :]
    if not paths or list(rest[::2]) not in (["--warehouse"], ["--warehouse", "--export"]) or len(rest) % 2:
        return False
    if not all(map(os.path.isabs, rest[1::2])):
        return False
    usual = usual_places()
    if not all(path in usual or _is_one_sessions(path) for path in paths):
        return False
    return not WarehouseFolder.at(Path(rest[1])).config().sources


def is_running() -> bool:
    """Whether this process is such a job. Someone who types the same paths means only those."""
    arguments = sys.argv[1:]
    # Where it found no scheduler, it printed the command for use in any other.
    is_copied = sys.orig_argv[1:3] == ["-m", "ccetl"] and any(map(_is_one_sessions, _paths(arguments)))
    return (_started_as_by_a_scheduler() or is_copied) and lists_usual_places(arguments)


def _started_as_by_a_scheduler() -> bool:
    start = os.path.expandvars(r"%SYSTEMROOT%\System32") if os.name == "nt" else "/"
    try:
        return os.path.samefile(start, os.curdir)
    except OSError:
        return False


def _paths(arguments: Sequence[str]) -> list[Path]:
    return list(map(Path, takewhile(os.path.isabs, arguments[1:])))


def _is_one_sessions(path: Path) -> bool:
    clients = [client for client in clients_read_unasked() if not client.configured_places()]
    return any(root in path.parents for client in clients for root in client.session_roots())
