"""`ccetl verify`."""

from dataclasses import asdict

from typer import Exit

from ccetl.base.wording import counted
from ccetl.cli.options import JsonOption, WarehouseOption
from ccetl.cli.output.terminal import files_in_words, say, say_some
from ccetl.cli.output.values import to_json
from ccetl.store.folder import WarehouseFolder


def verify(as_json: JsonOption = False, warehouse: WarehouseOption = None) -> None:
    """Check the markers, the parts, their parity, and every stored byte.

    Example: ccetl verify
    """
    from ccetl.archive.verify import verify

    verdict = verify(WarehouseFolder.at(warehouse))
    if as_json:
        say(to_json(asdict(verdict)))
    else:
        say_some([f"{problem}." for problem in verdict.problems])
        batches = counted(verdict.batches, "batch", "batches")
        say(verdict.advice or f"Sound: {files_in_words(verdict.bytes, verdict.files)}, in {batches}.")
        say_some(verdict.notes)
    if verdict.problems:
        raise Exit(1)
