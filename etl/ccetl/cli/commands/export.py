"""`ccetl export`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import ccetl
from ccetl.cli.options import JsonOption, LabelOption, WarehouseOption, with_filters
from ccetl.cli.output.summaries import print_export
from ccetl.cli.output.terminal import say, warn
from ccetl.cli.output.values import to_json
from ccetl.model.query.filters import Filters
from ccetl.store.folder import WarehouseFolder

if TYPE_CHECKING:
    from ccetl import ExportSummary


@with_filters
def export(
    folder: Annotated[
        str,
        Argument(metavar="DIR", help="A folder, s3://BUCKET/FOLDER or gs://BUCKET/FOLDER: new, or exported to before."),
    ],
    *,
    with_text: Annotated[
        bool, Option("--with-text", help="Also export prompts, answers, code, raw records and full paths.")
    ] = False,
    views: Annotated[
        list[str] | None, Option("--view", metavar="NAME", help="Add a view to the export. Can be repeated.")
    ] = None,
    label: LabelOption = None,
    filters: Filters,
    as_json: JsonOption = False,
    warehouse: WarehouseOption = None,
) -> None:
    """Write Parquet for BI tools, with no prompts or code unless asked.

    Example: ccetl export ~/team/ada --label ada --view daily_usage
    """
    origin = ccetl.Warehouse(warehouse, warn=warn)
    summary = origin.export(folder, with_text=with_text, views=views or (), label=label, **filters)
    if as_json:
        say(to_json(asdict(summary)))
    else:
        print_export(summary)
        _print_left_out(summary, WarehouseFolder(origin.path))
    if not any(summary.rows.values()) and filters.keys() - {"timezone"}:
        flags = " ".join(f"--{name} {value}" for name, value in filters.items())
        warn(f"Nothing matches {flags}, so the tables are empty.")


def _print_left_out(summary: "ExportSummary", warehouse: WarehouseFolder) -> None:
    from ccetl.model.query.library import shipped_views
    from ccetl.share.export.job import OWN_ALLOWED

    if summary.left_out:
        say("Left out, unless you add --with-text:")
    for table, columns in summary.left_out.items():
        say(f"  {table}: {', '.join(columns)}")
    if summary.left_out.keys() - shipped_views():
        say(f"List the columns of your own views that hold no text in {warehouse.own_views / OWN_ALLOWED}.")
