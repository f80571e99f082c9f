"""`ccetl merge`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument

from ccetl.base.wording import counted
from ccetl.cli.options import JsonOption, WarehouseOption
from ccetl.cli.output.terminal import fail_on, files_in_words, say, warn
from ccetl.cli.output.values import to_json
from ccetl.store.folder import WarehouseFolder


def merge(
    other: Annotated[Path, Argument(metavar="WAREHOUSE", help="The other warehouse, which is only read.")],
    as_json: JsonOption = False,
    warehouse: WarehouseOption = None,
) -> None:
    """Bring in what another machine's warehouse has and this one lacks.

    Example: ccetl merge /mnt/laptop/ccetl
    """
    from ccetl.jobs.merge import merge

    done = merge(WarehouseFolder.at(warehouse), WarehouseFolder.at(other), warn)
    if as_json:
        say(to_json(asdict(done)))
    else:
        amount = files_in_words(done.bytes, done.files)
        what = f"{amount} from {', '.join(done.sources)}: {counted(done.records, 'record')}"
        say(f"Merged {what}." if done.files else "Nothing new.")
        if done.excluded_files:
            say(f"Skipped {counted(done.excluded_files, 'file')} of excluded projects or forgotten sessions.")
    fail_on(done.errors)
