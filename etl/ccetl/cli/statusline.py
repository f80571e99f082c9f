"""Runs `ccetl statusline` without typer, which takes longer to import than the whole command may."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from ccetl.answers.statusline.given import read_given
from ccetl.answers.statusline.line import parts_of_line
from ccetl.answers.statusline.readings import record_changes
from ccetl.base.errors import CcetlError, message_of
from ccetl.store.location import root_at


def run_if_plain(arguments: list[str]) -> bool:
    """False for --help and for a wrong call, which are left to the usual command line.

    It does without argparse, which from Python 3.14 on loads slow modules for its colours.
    """
    match [word for word in arguments if word != "--passthrough"]:
        case []:
            warehouse = os.environ.get("CCETL_WAREHOUSE")
        case ["--warehouse", folder] if not folder.startswith("-"):
            warehouse = folder
        case [flag] if flag.startswith("--warehouse="):
            warehouse = flag.partition("=")[2]
        case _:
            return False
    run(warehouse, is_passthrough="--passthrough" in arguments)
    return True


def run(warehouse: Path | str | None, *, is_passthrough: bool) -> None:
    data = b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read()
    given, root, now = read_given(data), root_at(warehouse), time.time()
    remarks = []
    try:
        record_changes(root, given.limits, now)
    except (OSError, CcetlError) as error:
        remarks.append("not recorded")
        sys.stderr.write(f"Warning: The limits were not recorded. {message_of(error)!a}\n")
    output = data if is_passthrough else (" | ".join(parts_of_line(given, root, now) + remarks) + "\n").encode()
    # The client drops a status line that a newer one has overtaken. On Windows that is EINVAL.
    with suppress(OSError), open(sys.stdout.fileno(), "wb", closefd=False) as stdout:
        stdout.write(output)
