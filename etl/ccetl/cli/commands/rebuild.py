"""`ccetl rebuild`."""

from typing import Annotated

from typer import Option

from ccetl.cli.options import WarehouseOption
from ccetl.cli.output.terminal import files_in_words, say, warn
from ccetl.store.folder import WarehouseFolder


def rebuild(
    accept_loss: Annotated[
        bool, Option("--accept-loss", help="Go on although stored bytes are damaged, keeping what is sound.")
    ] = False,
    warehouse: WarehouseOption = None,
) -> None:
    """Mend any damage, and derive every table again from the stored bytes. It also takes in what was set aside.

    Example: ccetl rebuild
    """
    from ccetl.jobs.rebuild import rebuild

    files = rebuild(WarehouseFolder.at(warehouse), warn, accept_loss=accept_loss)
    say(f"Rebuilt {files_in_words(sum(file.size for file in files), len(files))}.")
