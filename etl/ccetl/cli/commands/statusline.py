"""`ccetl statusline`, for its help. A plain call never gets this far: see `cli/statusline.py`."""

from typing import Annotated

from typer import Option

from ccetl.cli.options import WarehouseOption


def statusline(
    is_passthrough: Annotated[
        bool, Option("--passthrough", help="Only record, and copy stdin to stdout for your own status line.")
    ] = False,
    warehouse: WarehouseOption = None,
) -> None:
    """Be Claude Code's status line: show your plan's limits, what the session and the day cost, and any passed budget.

    Example: ccetl statusline --passthrough | ~/.claude/my-line.sh
    """
    from ccetl.cli.statusline import run

    run(warehouse, is_passthrough=is_passthrough)
