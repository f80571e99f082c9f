"""`ccetl sync`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import ccetl
from ccetl.cli.options import JsonOption, LabelOption, WarehouseOption
from ccetl.cli.output.progress import progress_bar
from ccetl.cli.output.summaries import print_export, print_sync
from ccetl.cli.output.terminal import complain, say, warn
from ccetl.cli.output.values import to_json


def sync(
    paths: Annotated[
        list[Path] | None,
        Argument(help="Claude or Codex folders, folders of logs, or files. By default all the known ones."),
    ] = None,
    source: Annotated[
        str | None, Option(metavar="LABEL", help="The machine that new files are from. By default this one's name.")
    ] = None,
    jobs: Annotated[
        int | None, Option(min=1, metavar="N", help="Worker processes. By default as cores and memory allow.")
    ] = None,
    export: Annotated[
        str | None,
        Option(metavar="DIR", help="Then export to this folder or bucket, as it last was, or else without text."),
    ] = None,
    label: LabelOption = None,
    as_json: JsonOption = False,
    warehouse: WarehouseOption = None,
) -> None:
    """Load what is new in the logs.

    Example: ccetl sync ~/.claude ~/.codex ~/captures
    """
    target = ccetl.Warehouse(warehouse, warn=warn)
    try:
        with progress_bar("Loading") as on_progress:
            summary = target.sync(
                paths or [], source=source, jobs=jobs, export=export, label=label, on_progress=on_progress
            )
    except ccetl.SyncError as failure:
        summary = failure.summary
    if as_json:
        fields = {name: value for name, value in asdict(summary).items() if export or name != "export"}
        say(to_json({"warehouse": target.path, **fields}))
    else:
        if summary.files or not summary.errors:
            print_sync(summary, target.path)
        if summary.export:
            print_export(summary.export)
    for error in summary.errors:
        complain(error)
    if summary.errors:
        raise Exit(1)
